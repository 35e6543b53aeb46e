import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../../src/core/errors.js';
import { request } from '../api.js';
import { useTitle } from '../hooks.js';
import { submitted } from '../parts/controls.js';
import { Empty, Problem } from '../parts/states.js';

export function SignIn({ done }: { done(): void }): VNode {
  const [error, setError] = useState<string>();
  useTitle('Sign in');
  return (
    <Empty title="This server is shared">
      <p>
        Ask whoever runs it for its token. If you were signed in, the token has changed, and your last download or grade
        did not go through: sign in, and do it again.
      </p>
      <form
        class="row"
        onSubmit={(event) =>
          request('/api/session', submitted(event)).then(done, (fault) => setError(messageOf(fault)))
        }
      >
        <label class="field grow">
          <span>Token</span>
          <input name="token" type="password" autocomplete="current-password" required />
        </label>
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
      <Problem message={error} />
    </Empty>
  );
}
