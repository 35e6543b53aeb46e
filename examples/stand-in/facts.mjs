// All that the stand-in knows. Every company, person and event is fictional.

/** A company, its lead investor, what it bought, and its finance chief. */
const COMPANIES = [
  ['Brindlewick', 'Ashgrove Capital', 'Nimbrel Labs', 'Mirela Tovanic'],
  ['Quorvane', 'Birchmoor Capital', 'Oakenbyte Labs', 'Anselm Drubeck'],
  ['Tessaloop', 'Cinderfell Capital', 'Pipwell Labs', 'Ione Farrowby'],
  ['Marrowgate', 'Dunmarrow Capital', 'Quillory Labs', 'Kasimir Olvent'],
  ['Ostrelia', 'Elderquay Capital', 'Rookmint Labs', 'Lucasta Penhale'],
  ['Fennwhistle', 'Foxhollow Capital', 'Sablecast Labs', 'Tobiah Wrenfield'],
  ['Calderune', 'Gannetry Capital', 'Thornlet Labs', 'Oriel Maskelin'],
  ['Pellucine', 'Harrowfen Capital', 'Umbrafold Labs', 'Perrin Halloway'],
  ['Hollowmere', 'Islecroft Capital', 'Vantrix Labs', 'Sunniva Brack'],
  ['Zarnathy', 'Junipine Capital', 'Wrenlight Labs', 'Evander Quillon'],
  ['Wickerbolt', 'Kestrelmoor Capital', 'Yarrowline Labs', 'Rosalind Okareth'],
  ['Drumvale', 'Larkwater Capital', 'Zephyrine Labs', 'Idris Vantongel'],
];

const TOPICS = [
  {
    type: 'funding',
    pattern: 'receives_financing',
    asked: /round|invest|fund/i,
    words: 'raised a funding round led by',
  },
  { type: 'deals', pattern: 'acquires', asked: /acqui|buy|bought/i, words: 'acquired' },
  { type: 'people', pattern: 'hires', asked: /finance chief|cfo/i, words: 'gave the post of finance chief to' },
];

export const FACTS = COMPANIES.flatMap(([company, ...answers]) =>
  TOPICS.map(({ words, ...topic }, at) => ({
    id: `${company.toLowerCase()}-${topic.type}`,
    company,
    ...topic,
    answer: answers[at],
    sentence: `${company} ${words} ${answers[at]}.`,
  })),
);

/** The fact that a question is after, if it names a company and a topic. */
export const factFor = (question) =>
  FACTS.find(({ company, asked }) => question.toLowerCase().includes(company.toLowerCase()) && asked.test(question));
