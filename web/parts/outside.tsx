import type { ComponentChildren, VNode } from 'preact';

const isWebAddress = (url: string): boolean => URL.canParse(url) && /^https?:$/.test(new URL(url).protocol);

/** A retrieved address. Anything but http(s) stays text. */
export function Outside({ url, children = url }: { url: string; children?: ComponentChildren }): VNode {
  if (!isWebAddress(url)) return <span>{children}</span>;
  return (
    <a href={url} target="_blank" rel="noopener noreferrer nofollow">
      {children}
    </a>
  );
}
