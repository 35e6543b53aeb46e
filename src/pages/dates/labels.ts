import { fold } from '../../core/scripts.js';

/** Word beginnings, and words of scripts that attach them to others. Case and accents do not count. */
const stems = (spaced: string, attached = '(?!)'): RegExp =>
  new RegExp(`(?<!\\p{L})(?:${fold(spaced.replace(/\s*\n\s*/g, '|'))})|${fold(attached)}`, 'gu');

const LABELS = {
  published: stems(
    `publish|publicat|publica[dç]|publicerad|publicerat|publiceret|publisert|publié|publikov|pubblica|posted|posté|postado|postat|written|issued|created|filed on|submitted|(?:press|news) release|release date
    veröffentlich|veroeffentlich|erstell|geschrieben|verfasst|gepostet|erschienen|eingestellt|publiziert|(?:presse|medien)(?:mitteilung|information|meldung)|(?:artikel|beitrag|meldung|nachricht) vom|(?:beitrag|eintrag|artikel) wurde
    mis en ligne|paru le|écrit|rédigé|créé|escrito|scritto|gepubliceerd|geplaatst|udgivet|oprettet|julkaistu|avaldatud|paskelbta
    opublikowan|data publikacji|dodano|zveřejněn|vydáno|objavljen|közzétéve|megjelent|yayınlan|yayın tarihi|giriş|eklenme|diterbitkan|dipublikasi|đăng
    опубликов|опублік|публик|публік|објављен|δημοσι|פורסם|प्रकाशित|প্রকাশ`,
    'نشر|انتشار|发布|發布|發佈|发表|發表|公開|掲載|投稿|配信|입력|등록|작성|승인|เผยแพร่',
  ),
  modified: stems(
    `updated|update ?:|(?:last|latest) update|modifi|edited|revised|reviewed|last changed|aktualis|geändert|bearbeitet|überarbeitet|änderung|mise? à jour|actuali[sz]|atualiza|aggiorna
    bijgewerkt|gewijzigd|uppdater|opdater|oppdater|päivitetty|z?aktualiz|ažurir|frissít|güncelle|diperbarui|cập nhật|обновл|оновл|ενημερ|עודכן|अपडेट|আপডেট`,
    'تحديث|روزرسانی|更新|修改|수정|업데이트|อัปเดต',
  ),
  /** The date of something else. These count only just before it. */
  other: stems(
    `(?:retrieved|accessed|archived|abgerufen|consulté|founded|established|incorporated|born|died|gegründet|geboren|deadline|expires|effective|valid|until|since|bis|seit|termin|beginn|starts|ends|ended|ending|due|joined|when|wann|birth|death|ipo|as of|generated|copyright|version(?! vom| of| du))(?![a-z])(?=.{0,14}$)`,
  ),
  today: stems(
    `(?:today|heute|aujourd|hoy|hoje|oggi|vandaag|dzisiaj|dziś|idag|i dag|bugün|current (?:date|time)|local time)(?![a-z])|сегодня|сьогодні`,
    'اليوم|امروز|今天|今日|本日|오늘|วันนี้',
  ),
  dated: stems(
    'date(?![a-z])|dated|datum|fecha|data(?= ?:)|дата|tarih|stand(?= ?:)',
    '日期|时间|時間|日付|تاريخ|تاریخ',
  ),
};

export const BYLINE = /(?<!\p{L})(by|von|par|por|door|av|af|autor|author|автор)(?!\p{L})|记者|記者|기자|来源|作者/iu;

type Label = keyof typeof LABELS;

/** What the words before a date call it. Of several labels the nearest counts. */
function labelOf(before: string): Label | undefined {
  const text = fold(before);
  const at = (label: Label): number => [...text.matchAll(LABELS[label])].at(-1)?.index ?? -1;
  const [nearest] = (['published', 'modified', 'other'] as const)
    .filter((it) => at(it) >= 0)
    .sort((a, b) => at(b) - at(a));
  // In a byline, "Today" is part of a name.
  return nearest ?? (at('today') >= 0 && !BYLINE.test(text) ? 'today' : at('dated') >= 0 ? 'dated' : undefined);
}

function verbIn(words = ''): Label | undefined {
  const label = labelOf(words);
  return label === 'published' || label === 'modified' ? label : undefined;
}

/** Some languages put the verb last. Where a line opens with a date, each label belongs to the date before it. */
export function labelIn(lead: string, before: string, after: string): Label | undefined {
  const trailing = verbIn(/^ ?\(?([^\d|·•()]{2,18})\)?$/.exec(after)?.[1]);
  const [, own, next] = (before === '' && /^ ?(\D{2,10})\d[\d ./年月日-]+(\D{2,10})$/.exec(after)) || [];
  if (verbIn(next) && verbIn(own)) return verbIn(own);
  return (/^\d{4}/.test(before) ? trailing : undefined) ?? labelOf(lead) ?? trailing;
}
