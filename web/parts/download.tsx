import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../../src/core/errors.js';
import { fetched } from '../api.js';
import { Problem } from './states.js';

interface DownloadProps {
  url: string;
  class?: string;
  children: ComponentChildren;
}

/** A link that saves a file. It fetches the file itself, since a browser does not tell the page when a download fails. */
export function Download({ url, class: look, children }: DownloadProps): VNode {
  const [error, setError] = useState<string>();
  const save = async (event: Event): Promise<void> => {
    event.preventDefault();
    setError(undefined);
    try {
      const response = await fetched(url);
      const href = URL.createObjectURL(await response.blob());
      const download = response.headers.get('content-disposition')?.match(/filename="(.+)"/)?.[1] ?? '';
      Object.assign(document.createElement('a'), { href, download }).click();
      URL.revokeObjectURL(href);
    } catch (fault) {
      setError(`Nothing was downloaded. ${messageOf(fault)}`);
    }
  };
  return (
    <>
      <a class={look} href={url} onClick={save}>
        {children}
      </a>
      <Problem message={error} />
    </>
  );
}
