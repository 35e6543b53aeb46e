import type { Env } from '../../../config/variables.js';
import { mapStrings } from '../../../core/json.js';
import { perSession } from '../../../engine/session.js';
import { isCredentialName, Redactor } from '../../../http/redact.js';
import { VENDOR_VARIABLES } from '../../../providers/vendors/kinds.js';

/** The environment less the providers' keys, and a way to take every key out of what the command writes. */
export const surroundingsOf = perSession(({ config, providers, redactor }) => {
  const written: string[] = [];
  mapStrings([config.providers.map(({ spec }) => spec), config.settings.pages.look_up_with], (text) =>
    written.push(text),
  );
  const keys = [
    ...config.secrets.filter((secret) => written.some((text) => text.includes(secret))),
    ...providers.flatMap(({ api }) => [api.key?.value ?? [], api.secondKey?.value ?? []].flat()),
  ];
  // A short key would also be found inside ordinary values.
  const holdsKey = (value = ''): boolean =>
    keys.some((key) => (key.length < 8 ? value.trim() === key : value.includes(key)));
  const env: Env = Object.fromEntries(
    Object.entries(config.env).filter(([name, value]) => !VENDOR_VARIABLES.includes(name) && !holdsKey(value)),
  );
  // Otherwise its calls to our tools would go to the proxy.
  if (env.http_proxy ?? env.HTTP_PROXY ?? env.all_proxy ?? env.ALL_PROXY) {
    const exempt = env.no_proxy ?? env.NO_PROXY;
    env.no_proxy = exempt === '*' ? exempt : [exempt ?? [], '127.0.0.1'].flat().join();
    env.NO_PROXY = env.no_proxy;
  }
  const own = new Redactor();
  for (const [name, value] of Object.entries(env)) if (isCredentialName(name)) own.add(value);
  return { env, redact: (text: string): string => own.text(redactor.text(text)) };
});
