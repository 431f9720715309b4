#include "search/fillers.h"

#include "memory/text.h"

#define FILLER_UNITS_MAX 4

/* A word that means something in another of these languages, such as "war" or "die", is left out.
 */
static const char *const languages[] = {
	"a about an and any are as at be been but by can could did do does for from had has have "
	"he "
	"her his how i if in into is it its many me much my no not of on or our s she should so "
	"some "
	"t than that the their them there these they this those to was we were what when where "
	"which "
	"who whom whose why will with would you your",
	"aber als auch auf aus bei das dass dem den der des ein eine einem einen einer eines er es "
	"fur haben ich im ist mein meine nach nicht oder sich sie sind und viele vom von wann "
	"warum "
	"welche welchem welchen welcher welches wer werden wie wir wird wo wurde wurden zu zum zur",
	"au aux avec ce cette d dans de du elle en est et il je l la le les mon ou par pas pour qu "
	"quand que quel quelle qui sont sur un une",
	"al che como con cual cuando da del della di donde e el em las lo los nao o para por qual "
	"quien se um uma una y",
	"een het hoe niet voor waar wat zijn",
	"bir bu hangi icin ile kim mi mu nasil ne nedir nerede ve",
	"cua duoc gi khong nao nhung va voi",
	"а был была были было в во где для до же за и из или к как какая какие каким какое какой "
	"когда кто ли мой мы на не о он она они от по почему с сколько у что это я",
	"أين أو إلى التي الذي أن عن على في كان كم كيف لا ما ماذا متى مع من هذا هذه هل هو هي و",
	"और कब कहाँ का कि कितने किस की के कैसे को कौन क्या क्यों था थी थे ने पर में यह से है हैं",
	"的 了 是 在 和 与 吗 呢 吧 我 你 他 她 它 们 这 那 有 被 把 个 叫 谁 哪 什么 什麼 怎么 "
	"怎样 如何 多少 "
	"为什么 哪里 哪些 时候",
	"の は が を に で と も へ か な た て だ です ます から まで いつ どこ どの どれ どう "
	"なぜ なん "
	"する した いる ある この その こと 何 誰",
	"은 는 을 를 의 에 이 가 에서 으로 입니다 입니까 인가요 나요 어디 언제 누구 무엇 어떻게 왜",
	"คือ อะไร ที่ ของ ใน และ เป็น ได้ มี การ ใด ไหน ใคร อย่างไร เมื่อ เท่าไร ไหม กับ จาก ให้ ว่า",
};

static int compare_hashes(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static bool touches_next(const struct unit *units, size_t count)
{
	return count > 1 && !script_has_words(units->script) && units[1].start <= units->end;
}

int fillers_load(struct fillers *fillers, struct splitter *splitter, struct error *err)
{
	for (size_t language = 0; language < COUNT_OF(languages); language++) {
		uint64_t hash = 0;

		if (cut_units(splitter, span_of_string(languages[language]), err))
			return -1;
		for (size_t i = 0; i < splitter->units.len; i++) {
			hash = hash_more(hash, splitter->units.at[i].hash);
			if (touches_next(splitter->units.at + i, splitter->units.len - i))
				continue;
			if (array_push(&fillers->hashes, hash, err))
				return -1;
			hash = 0;
		}
	}
	array_sort(&fillers->hashes, compare_hashes);
	return 0;
}

size_t fillers_match(const struct fillers *fillers, const struct unit *units, size_t count)
{
	size_t longest = 0;
	uint64_t hash = 0;

	for (size_t i = 0; i < smaller(count, FILLER_UNITS_MAX); i++) {
		hash = hash_more(hash, units[i].hash);
		if (array_find(&fillers->hashes, &hash, compare_hashes))
			longest = i + 1;
		if (!touches_next(units + i, count - i))
			break;
	}
	return longest;
}
