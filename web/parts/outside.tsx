import type { ComponentChildren, VNode } from 'preact';

function isWebAddress(url: string): boolean {
  try {
    return ['http:', 'https:'].includes(new URL(url).protocol);
  } catch {
    return false;
  }
}

/** A retrieved address. Anything but http(s) stays text. */
export function Outside({ url, children = url }: { url: string; children?: ComponentChildren }): VNode {
  if (!isWebAddress(url)) return <span>{children}</span>;
  return (
    <a href={url} target="_blank" rel="noopener noreferrer nofollow">
      {children}
    </a>
  );
}
