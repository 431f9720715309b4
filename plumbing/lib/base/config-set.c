#include "base/config.h"

#include "base/quote.h"
#include "base/tempfile.h"
#include "base/text.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

/* Quotes a field unless it would be read back as it is. The bytes in `hidden` become escapes. */
static void add_field(struct buf *out, const char *field, const char *hidden)
{
	struct buf quoted = { 0 };
	size_t len = strlen(field);

	quote_name_always(&quoted, field);
	out->failed |= quoted.failed;
	if (quoted.len == len + 2 && !strpbrk(field, hidden) && !config_needs_quotes(field) &&
	    (!len || (field[0] != ' ' && field[len - 1] != ' '))) {
		buf_add_string(out, field);
	} else {
		for (size_t i = 0; i < quoted.len; i++) {
			if (strchr(hidden, quoted.data[i]))
				buf_printf(out, "\\%03o", quoted.data[i]);
			else
				buf_add_byte(out, quoted.data[i]);
		}
	}
	buf_release(&quoted);
}

static void add_key(struct buf *out, const char *key)
{
	bool misleads = strchr("#;[", key[0]) || span_starts_with(span_of_string(key), UTF8_BOM);

	add_field(out, key, misleads ? "=:#;[\xef\xbb\xbf" : "=:");
}

static void add_value(struct buf *out, const char *value, struct span text)
{
	struct span first = span_next_line(&text);

	buf_add_string(out, *value ? " = " : " =");
	add_field(out, value, "");
	buf_add_string(out, span_ends_with(first, "\r\n") ? "\r\n" : "\n");
}

static void copy_up_to(struct buf *out, struct span text, size_t *copied, size_t end)
{
	if (end > *copied)
		buf_add(out, text.data + *copied, end - *copied);
	*copied = end;
}

/* The key's first line takes the value and its others go. A new key goes above the sections. */
static void rewrite(struct buf *out, const struct config *old, struct span text, const char *key,
		    const char *value)
{
	size_t copied = 0;

	for (size_t i = 0; i < old->settings.len; i++) {
		const struct setting *setting = &old->settings.at[i];

		if (!config_same_key(setting->key, key))
			continue;
		copy_up_to(out, text, &copied, setting->start);
		while (value && (text.data[copied] == ' ' || text.data[copied] == '\t'))
			buf_add_byte(out, text.data[copied++]);
		if (value) {
			buf_add_string(out, setting->typed);
			add_value(out, value, text);
		}
		copied = setting->end;
		value = NULL;
	}
	if (value) {
		copy_up_to(out, text, &copied, old->top_end);
		if (span_without_bom(buf_span(out)).len && !span_ends_with(buf_span(out), "\n"))
			buf_add_byte(out, '\n');
		add_key(out, key);
		add_value(out, value, text);
	}
	copy_up_to(out, text, &copied, text.len);
}

static int update_file(struct config *fresh, const char *name, const char *path, const char *key,
		       const char *value, struct error *err)
{
	struct buf text = { 0 }, changed = { 0 };
	struct config old = { 0 };
	int result = -1;

	if (file_load(AT_FDCWD, path, CONFIG_MAX_SIZE, &text, err) && err->kind != ERROR_MISSING)
		goto done;
	if (config_parse(&old, name, buf_span(&text), err))
		goto done;
	rewrite(&changed, &old, buf_span(&text), key, value);
	if (buf_check(&changed, err) || config_parse(fresh, name, buf_span(&changed), err))
		goto done;
	result = span_equal(buf_span(&text), buf_span(&changed))
			 ? 0
			 : file_publish(AT_FDCWD, path, buf_span(&changed), 0600, PUBLISH_DURABLE,
					err);
done:
	config_release(&old);
	buf_release(&text);
	buf_release(&changed);
	return result;
}

int config_set(struct config *config, const char *key, const char *value, struct error *err)
{
	struct config fresh = { 0 };
	char path[PATH_MAX], lock_path[PATH_MAX + sizeof(".lock")];

	if (!*key)
		return fail(err, ERROR_USAGE, "a setting needs a key");
	/* Someone who keeps the file elsewhere, behind a link, keeps the link. */
	const char *target = realpath(config->path, path) ? path : config->path;
	snprintf(lock_path, sizeof(lock_path), "%s.lock", config->path);

	int lock = file_lock(AT_FDCWD, lock_path, LOCK_ALONE, err);
	int result = lock < 0 ? -1 : update_file(&fresh, config->path, target, key, value, err);
	close_fd(&lock);
	if (!result) {
		arena_absorb(&fresh.arena, &config->arena);
		config_release(config);
		*config = fresh;
	} else {
		config_release(&fresh);
	}
	return result;
}
