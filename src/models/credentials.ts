import { oncePer } from '../core/collections.js';
import type { SentRequest } from '../core/exchange.js';
import { type Conversation, requestFor } from './conversation.js';
import type { Model } from './model.js';

type Variables = NonNullable<Model['cloud']>;

/** Profiles, single sign-on, web identity, and the role of a container or an instance. It renews what expires. */
const awsChain = oncePer(async (env: Variables) =>
  (await import('@aws-sdk/credential-provider-node')).defaultProvider({
    profile: env.AWS_PROFILE,
    filepath: env.AWS_SHARED_CREDENTIALS_FILE,
    configFilepath: env.AWS_CONFIG_FILE,
  }),
);

/** Google's application default credentials. */
const googleAuth = oncePer(async (env: Variables) => {
  const { GoogleAuth } = await import('google-auth-library');
  const scopes = 'https://www.googleapis.com/auth/cloud-platform';
  return new GoogleAuth({
    scopes,
    keyFilename: env.GOOGLE_APPLICATION_CREDENTIALS,
    projectId: env.GOOGLE_CLOUD_PROJECT,
  });
});

/**
 * The request with the credentials of this moment, since signatures and tokens go stale while a call waits for its turn.
 * `keep` is told each secret. @throws if the cloud's library finds no credentials.
 */
export async function authorised(
  model: Model,
  conversation: Conversation,
  request: SentRequest,
  keep: (secret: string | undefined) => void,
): Promise<SentRequest> {
  const { cloud, aws } = model;
  if (!cloud) return aws?.accessKeyId ? requestFor(model, conversation) : request;
  if (aws) {
    const { accessKeyId, secretAccessKey, sessionToken } = await (await awsChain(cloud))();
    for (const secret of [accessKeyId, secretAccessKey, sessionToken]) keep(secret);
    return requestFor({ ...model, aws: { ...aws, accessKeyId, secretAccessKey, sessionToken } }, conversation);
  }
  const token = (await (await googleAuth(cloud)).getAccessToken()) ?? undefined;
  keep(token);
  const { 'x-goog-api-key': _, ...headers } = request.headers ?? {};
  return { ...request, headers: { ...headers, authorization: `Bearer ${token}` } };
}
