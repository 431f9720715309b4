#include "base/descent.h"
#include "base/file.h"
#include "base/path.h"
#include "snapshot/credential.h"
#include "snapshot/node.h"
#include "snapshot/tree.h"

/* A look through the folders that the scan did not enter, for the credentials among their files. */
struct hunt {
	struct survey *survey;
	struct descent descent;
	struct buf path;
	enum role role;
	unsigned depth;
};

static int compare_links(const void *a, const void *b)
{
	return COMPARE(((const struct linked_name *)a)->node->link,
		       ((const struct linked_name *)b)->node->link);
}

static void omit_all_names(struct survey *survey, struct node *credential)
{
	const struct linked_name key = { .node = credential };
	const struct linked_name *first = survey->linked.at, *end = first + survey->linked.len;
	const struct linked_name *at = array_find(&survey->linked, &key, compare_links);

	while (at && at > first && !compare_links(at - 1, &key))
		at--;
	for (; at && at < end && !compare_links(at, &key); at++)
		if (at->node->type == ENTRY_FILE && node_is_kept(at->node))
			node_omit(at->node, OMITTED_CREDENTIAL);
}

static bool has_unseen_names(const linked_names *linked)
{
	for (size_t start = 0, end = 0; start < linked->len; start = end) {
		bool is_kept = false;

		for (; end < linked->len && !compare_links(&linked->at[start], &linked->at[end]);
		     end++)
			is_kept |= linked->at[end].node->type == ENTRY_FILE &&
				   node_is_kept(linked->at[end].node);
		if (is_kept && end - start < linked->at[start].names)
			return true;
	}
	return false;
}

static int hunt_at(void *context, int folder, const char *name, struct error *err)
{
	struct hunt *hunt = context;
	struct node node = { .name = name };
	struct stat info;

	if (fstatat(folder, name, &info, AT_SYMLINK_NOFOLLOW))
		return 0;
	node_describe(&node, hunt->survey, &info);
	if (!node.link && (node.type != ENTRY_FOLDER || hunt->depth >= TREE_MAX_DEPTH))
		return 0;

	enum role outer = hunt->role;
	size_t len = path_push(&hunt->path, name);
	int result = buf_check(&hunt->path, err);
	hunt->role = rules_role(hunt->survey->rules, buf_string(&hunt->path), !node.link, outer);
	hunt->depth++;
	if (node.link && hunt->role == ROLE_CREDENTIAL && !is_keynote_document(folder, name, false))
		omit_all_names(hunt->survey, &node);
	if (!node.link && !result && folder_each(folder, name, hunt_at, hunt, err) && !err->number)
		result = -1;
	hunt->depth--;
	hunt->role = outer;
	hunt->path.len = len;
	return result;
}

static int hunt_below(struct hunt *hunt, const struct branch *branch, struct error *err)
{
	for (size_t i = 0; i < branch->count; i++) {
		const struct node *node = &branch->children[i];

		if (node_branch(node)) {
			if (hunt_below(hunt, node->branch, err))
				return -1;
			continue;
		}
		if ((node->type != ENTRY_FOLDER && node->type != ENTRY_SKIPPED) ||
		    node->omitted == OMITTED_OWN)
			continue;

		int folder = descent_open(&hunt->descent, span_of_string(branch->path));
		hunt->path.len = 0;
		buf_add_string(&hunt->path, branch->path);
		hunt->role = branch->node->role;
		if (folder >= 0 && hunt_at(hunt, folder, node->name, err))
			return -1;
	}
	return 0;
}

int survey_links(struct survey *survey, struct error *err)
{
	struct hunt hunt = { .survey = survey, .descent.top = survey->top };

	array_sort(&survey->linked, compare_links);
	for (size_t i = 0; i < survey->linked.len; i++)
		if (survey->linked.at[i].node->role == ROLE_CREDENTIAL)
			omit_all_names(survey, survey->linked.at[i].node);

	int result =
		has_unseen_names(&survey->linked) ? hunt_below(&hunt, survey->root.branch, err) : 0;
	descent_release(&hunt.descent);
	buf_release(&hunt.path);
	return result;
}
