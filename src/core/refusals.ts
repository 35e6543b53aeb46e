/** Within one clause. */
const NEAR = '[^.!?,;]{0,60}';

/**
 * "I could not find the answer", "The results do not say" and "I do not know", as models translate them. Each needs
 * the speaker, the results or the word for an answer, so that a negative answer does not pass for a refusal.
 */
const REFUSALS = {
  German: `ich (?:konnte|kann|habe|finde|fand|wei(?:ß|ss))${NEAR}(?:nicht|kein)|(?:konnte|kann|habe|weiß) ich${NEAR}(?:nicht|kein)|keine (?:antwort|informationen|angaben)|antwort${NEAR}nicht (?:gefunden|enthalten|finden)|ergebnisse${NEAR}(?:nicht|kein)|nicht beantwortet werden`,
  French: `je (?:n['’]ai|ne (?:peux|trouve|sais|parviens|suis))${NEAR}(?:pas|aucun)|aucune (?:réponse|information)|impossible de (?:trouver|répondre)|résultats${NEAR} ne (?:contiennent|mentionnent|donnent)`,
  Spanish: `no (?:pude|puedo|he podido|logré) (?:encontrar|hallar|responder)|no (?:encontré|he encontrado|lo sé|sé$)|no (?:se (?:encontró|ha encontrado|pudo encontrar)|hay) (?:la |una |ninguna )?(?:respuesta|información)|resultados${NEAR}no (?:contienen|mencionan|incluyen)`,
  Portuguese: `não (?:consegui|pude|foi possível) (?:encontrar|achar|responder)|não (?:encontrei|sei)|resultados${NEAR}não (?:contêm|mencionam)`,
  Italian: `non (?:sono riuscit[oa] a|ho potuto|riesco a|è stato possibile) (?:trovare|rispondere)|non (?:ho trovato|lo so)|risultati${NEAR}non (?:contengono|menzionano)`,
  Dutch: `ik (?:kon|kan|heb|weet)${NEAR}(?:niet|geen)|geen antwoord`,
  Nordic: `j[ae]g (?:kunde|kunne|kan|hittade|fandt|fant|vet|ved) (?:det )?(?:inte|inget|ikke|intet)`,
  Finnish: 'en (?:löytänyt|tiedä|pystynyt löytämään)|vastausta ei löytynyt',
  Polish: 'nie (?:udało (?:mi )?się znaleźć|mog(?:ę|łem|łam) znaleźć|znalazł[ae]m|znaleziono odpowiedzi|wiem)',
  Czech: `nepodařilo se mi|odpověď${NEAR}(?:nenaš|nepodařilo|nemohl)|ne(?:našel|našla|mohl|mohla) jsem|nevím`,
  Romanian: 'nu am (?:putut găsi|găsit|reușit să găsesc)|nu știu',
  Hungarian: 'nem (?:találtam|tudom|tudtam megtalálni|sikerült megtalálnom)',
  Greek: 'δεν (?:μπόρεσα να βρω|βρήκα|γνωρίζω|ξέρω)',
  Turkish: 'bulamadım|bilmiyorum|(?:cevap|yanıt) bulunamadı',
  Russian: `не (?:смог(?:ла)?|удалось|могу) (?:найти ответ|ответить)|я не (?:смог|наш|знаю)|ответ${NEAR}не найден|^не знаю`,
  Ukrainian: 'не (?:зміг|змогла|вдалося|можу) знайти відповід|я не (?:зміг|знайш)',
  Arabic: 'لم (?:أتمكن|أستطع|أجد)|لا (?:أعرف|أعلم)',
  Hebrew: 'לא (?:הצלחתי|מצאתי)|אינני יודע',
  Hindi: `(?:उत्तर|जवाब) नहीं (?:मिल|ढू|खोज)|मुझे नहीं पता`,
  Indonesian: 'saya tidak (?:dapat|bisa|menemukan|tahu|berhasil)',
  Vietnamese: 'tôi không (?:thể|tìm|biết)|không (?:thể )?tìm (?:thấy|được) câu trả lời',
  Thai: 'ไม่(?:พบ|สามารถ(?:ค้น)?หา)คำตอบ|ไม่ทราบ',
  Chinese: '(?:找不到|未能找到|没能找到|沒有找到|無法找到).{0,6}(?:答案|信息|資訊)|無法回答',
  Japanese:
    '(?:答え|回答|情報).{0,12}(?:見つかりません|見つけられません|見つけることができません)|^(?:わ|分)かりません',
  Korean: '(?:답|답변|정보).{0,8}찾(?:을 수 없|지 못)|모르겠습니다',
};

const REFUSAL = new RegExp(`(?<!\\p{sc=Latin})(?:${Object.values(REFUSALS).join('|')})`, 'iu');

/** The first sentence of an answer, where its stance shows. */
export function openingOf(answer: string): string {
  return answer.slice(0, 300).split(/(?<=[.!?])\s+(?=\p{Lu})|(?<=。)/u)[0] ?? '';
}

/** Whether an answer opens by saying, in another language than English, that it has none. */
export function refusesInTranslation(answer: string): boolean {
  return REFUSAL.test(openingOf(answer).replace(/\.$/, ''));
}
