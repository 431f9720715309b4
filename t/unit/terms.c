#include "search/terms.h"
#include "check.h"
#include "memory/text.h"

#include <utf8proc.h>

static struct splitter one, other;

static bool cut_alike(const char *a, const char *b)
{
	struct error err;

	CHECK_OK(cut_terms(&one, span_of_string(a), &err), &err);
	CHECK_OK(cut_terms(&other, span_of_string(b), &err), &err);
	for (size_t i = 0; i < smaller(one.terms.len, other.terms.len); i++)
		if (one.terms.at[i].hash != other.terms.at[i].hash)
			return false;
	return one.terms.len == other.terms.len;
}

static void spellings_of_one_text_are_cut_alike(void)
{
	CHECK(cut_alike("Straße ﬁle ＡＢＣ", "STRASSE file abc"));
	CHECK(cut_alike("read-only", "read\xe2\x80\x91only"));
	CHECK(cut_alike("read/only", "read only"));
	CHECK(cut_alike("hy\xc2\xadphen", "hyphen"));
	CHECK(cut_alike("ｶﾞｲﾄﾞ", "ガイド"));
	CHECK(cut_alike("٤٢ ४२ ๔๒", "42 42 42"));
	CHECK(cut_alike("ΟΔΌΣ", "οδος"));
	CHECK(cut_alike("كِتَـاب", "كتاب"));
}

static void marks_that_make_another_word_are_kept(void)
{
	CHECK(!cut_alike("कल", "काल"));
	CHECK(!cut_alike("ข้าว", "ข่าว"));
	CHECK(!cut_alike("かき", "かぎ"));
	CHECK(!cut_alike("bán", "bạn"));
	CHECK(!cut_alike("C++", "C#"));
}

static void normal_forms_are_cut_alike(void)
{
	static const int32_t blocks[] = { 0x20,	  0xc0,	  0x100,  0x390,  0x410,  0x620, 0x915,
					  0x1ea0, 0x3040, 0x4e00, 0xac00, 0xb098, 0xe01 };
	struct buf text = { 0 };

	for (unsigned round = check_rounds(2000, 200000); round; round--) {
		text.len = 0;
		for (int words = 0; words < 3; words++) {
			int32_t block = blocks[check_below(COUNT_OF(blocks))];

			for (size_t len = check_below(5); len; len--)
				text_put(&text, block + (int32_t)check_below(0x50));
			buf_add_byte(&text, ' ');
		}

		char *composed = (char *)utf8proc_NFC((const uint8_t *)buf_string(&text));
		char *decomposed = (char *)utf8proc_NFD((const uint8_t *)buf_string(&text));
		check_that(cut_alike(composed, decomposed), __FILE__, __LINE__, composed,
			   "differs in NFD");
		free(composed);
		free(decomposed);
	}
	buf_release(&text);
}

int main(void)
{
	RUN(spellings_of_one_text_are_cut_alike);
	RUN(marks_that_make_another_word_are_kept);
	RUN(normal_forms_are_cut_alike);
	splitter_release(&one);
	splitter_release(&other);
	return check_done();
}
