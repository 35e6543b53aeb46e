import { isNode, isScalar, isSeq, LineCounter, parseAllDocuments, visit } from 'yaml';
import { InputError, messageOf } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import { heldRows, takeItem } from './holder.js';
import type { Reading } from './reading.js';

const PARTED_NUMBER = /(?=[$€£\d])(?<=[[,]\s*)[$€£]?\d{1,3}(,\d{3})+\b/;

/** A list of rows, an object that holds one, or a document for each row. */
export function readYaml(text: string, reading: Reading): void {
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' });
  const lineOf = (node: unknown): number => lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line;
  for (const document of documents) {
    const faults = new Map(
      document.errors.toReversed().map((error) => [lineCounter.linePos(error.pos[0]).line, error]),
    );
    for (const [line, { message }] of faults)
      reading.problem(
        line,
        `This is not valid YAML: ${message}.`,
        'Indent with spaces, and quote a text that holds ": ".',
      );
    if (faults.size > 0) continue;
    visit(document, {
      Seq(_, node) {
        const [number] =
          (node.flow && node.range && text.slice(node.range[0], node.range[1]).match(PARTED_NUMBER)) || [];
        if (
          number &&
          node.items.some((item) => isScalar(item) && item.type === 'PLAIN' && item.source === number.split(',')[0])
        )
          reading.problem(
            lineOf(node),
            `YAML parts ${number} at its comma.`,
            'Put quotes around it, or a space after the comma.',
          );
      },
      Scalar(_, node) {
        // 007 and 3.10 stay as they were written.
        if (typeof node.value === 'number' && String(node.value) !== node.source) node.value = node.source;
        if (node.type === 'PLAIN' && node.comment && !/^[\s#]/.test(node.comment)) {
          const message = `YAML reads "#${node.comment}" as a comment, which cuts this text short.`;
          reading.problem(lineOf(node), message, 'Put quotes around the text, or a space after the #.');
        }
      },
    });
    let content: unknown;
    try {
      // The copy fails on an alias that refers to its own row.
      content = JSON.parse(JSON.stringify(document.toJS() ?? null));
    } catch (error) {
      throw new InputError({
        file: reading.file,
        message: `This is not valid YAML: ${messageOf(error).split('\n')[0]}.`,
      });
    }
    const held = isObject(content) ? heldRows(content, reading) : undefined;
    const list = held ? document.getIn(held.path, true) : document.contents;
    const items: unknown[] = held?.items ?? [content].flat();
    for (const [index, item] of items.entries())
      takeItem(reading, lineOf(isSeq(list) ? list.items[index] : list), item);
  }
}
