import { expect, it } from 'vitest';
import { isLoopback } from '../../src/providers/address.js';

it.each([
  ['http://localhost', true],
  ['http://user:word@127.0.0.1:8080/search?q={{query}}', true],
  ['http://[::1]:8080?q=a@b', true],
  ['https://localhost:word@search.example/', false],
  ['https://search.example?from=me@localhost', false],
  ['https://localhost.search.example/', false],
])('tells by its host alone whether %s is on this machine', (url, local) => expect(isLoopback(url)).toBe(local));
