import { describe, expect, it } from 'vitest';
import { mayConnect, refusalOf } from '../../src/pages/addresses.js';

describe('the address rules', () => {
  it.each(
    `127.0.0.1 127.8.9.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.10.10 100.64.0.1 224.0.0.1 255.255.255.255
    :: ::1 fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::ffff:7f00:1 ::7f00:1 64:ff9b::a00:1 2002:a00:1::1 nonsense`.split(
      /\s+/,
    ),
  )('refuse a name that resolves to %s', (address) => {
    expect(mayConnect('example.com', address, [])).toBe(false);
  });

  it.each(['93.184.216.34', '172.32.0.1', '2606:2800:220:1::1', '64:ff9b::5db8:d822'])('let %s through', (address) => {
    expect(mayConnect('example.com', address, [])).toBe(true);
  });

  it.each(
    `http://2130706433/ http://0x7f.1/ http://017700000001/ http://127.1/ http://[::ffff:127.0.0.1]/ http://example.com@10.0.0.1/
    file:///tmp/a ftp://example.com/ data:text/html,a`.split(/\s+/),
  )('refuse %s before any look-up', (url) => {
    expect(refusalOf(new URL(url), [])).toMatch(/refused/);
  });

  it('allow what is listed, by name, address or range, and nothing beside it', () => {
    const listed = ['Wiki.Corp.example', '127.0.0.1', '10.2.0.0/16', '[::1]'];
    const may = (host, address) => mayConnect(host, address, listed);
    expect([
      may('wiki.corp.example.', '192.168.0.9'),
      may('a', '127.0.0.1'),
      may('a', '10.2.3.4'),
      may('a', '::1'),
    ]).not.toContain(false);
    expect([may('x.wiki.corp.example', '192.168.0.9'), may('a', '127.0.0.2'), may('a', '10.3.0.1')]).not.toContain(
      true,
    );
  });
});
