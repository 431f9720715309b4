/* Making sure of the `kept` halves of the catalog, before anything is recorded on top of them. */
#include "memory/reconcile.h"

#include <string.h>

static bool same_names(const bucket_names *a, const bucket_names *b)
{
	for (size_t i = 0; a->len == b->len && i < a->len; i++)
		if (strcmp(a->at[i], b->at[i]) != 0)
			return false;
	return a->len == b->len;
}

int reconcile_load_buckets(struct notebook *notebook, struct error *err)
{
	bucket_names names = { 0 };
	struct arena arena = { 0 };
	bool failed = annals_open(&notebook->annals, notebook->profile, err) ||
		      annals_buckets(notebook->annals, &names, &arena, err);

	if (!failed && !same_names(&names, &notebook->buckets)) {
		array_release(&notebook->buckets);
		arena_release(&notebook->bucket_arena);
		notebook->buckets = names;
		notebook->bucket_arena = arena;
		notebook->buckets_generation++;
		return 0;
	}
	array_release(&names);
	arena_release(&arena);
	return failed ? -1 : 0;
}

static int forget_kept(struct catalog *catalog, struct error *err)
{
	for (size_t i = 0; i < catalog->cards.len; i++) {
		struct card card = catalog->cards.at[i];

		if (!card.kept.state)
			continue;
		card.kept = (struct kept_half){ .bucket = "" };
		if (catalog_put(catalog, &card, err))
			return -1;
	}
	return 0;
}

static int apply_steps(struct notebook *notebook, const struct chronicle *chronicle, bool own,
		       struct error *err)
{
	for (size_t i = 0; i < chronicle->steps.len; i++) {
		const struct step *step = &chronicle->steps.at[i];
		struct revision revision = step->revision;
		enum kept_state state = fingerprint_equal(&revision.place, &notebook->place)
						? KEPT_HERE
						: KEPT_ELSEWHERE;

		/* The vault's copy then counts as a change, and storing it heals the damage. */
		if (step->is_doubted)
			revision.content = (struct fingerprint){ 0 };
		if (step->is_own == own &&
		    revision_apply(&revision, step->bucket, own ? state : KEPT_FOREIGN,
				   &notebook->catalog, err))
			return -1;
	}
	return 0;
}

/*
 * This vault is compared with what this machine recorded of it. Otherwise the notes of another
 * machine would look deleted here, and its edits undone.
 */
static int replay(struct notebook *notebook, struct error *err)
{
	struct chronicle chronicle = { 0 };

	notebook->catalog.bookmark.len = 0;

	bool failed = annals_read(notebook->annals, NULL, &chronicle, err) ||
		      forget_kept(&notebook->catalog, err) ||
		      apply_steps(notebook, &chronicle, false, err) ||
		      apply_steps(notebook, &chronicle, true, err);
	chronicle_release(&chronicle);
	return failed ? -1 : 0;
}

int reconcile_prepare(struct notebook *notebook, struct error *err)
{
	struct buf *bookmark = &notebook->catalog.bookmark;
	bool has_news;

	if (reconcile_load_buckets(notebook, err) ||
	    annals_compare(notebook->annals, buf_span(bookmark), &has_news, err) ||
	    (has_news && replay(notebook, err)))
		return -1;
	return annals_bookmark(notebook->annals, bookmark, err);
}
