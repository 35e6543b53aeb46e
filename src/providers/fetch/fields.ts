import * as z from 'zod';

/** The settings that describe a request to the user's own API, beside its address. */
export const requestFields = {
  method: z
    .string()
    .regex(/^(get|post|put)$/i, 'expected GET, POST or PUT')
    .optional()
    .describe('By default, POST with a body and GET without.'),
  headers: z
    .record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), z.coerce.string())
    .optional()
    .describe('The headers of the request.'),
  body: z
    .union([z.record(z.string(), z.unknown()), z.array(z.unknown()), z.string()])
    .optional()
    .describe('Sent as JSON, or as a form if the content type says so.'),
};

/** A row's `fetch` setting, where it is not `direct`. */
export const fetchFields = z.strictObject({
  url: z.string().optional().describe('Your own endpoint that reads a page. {{url}} is filled in.'),
  ...requestFields,
  text: z.string().optional().describe("The dotted path to the page's text in that endpoint's reply."),
  title: z.string().optional().describe("The dotted path to the page's title."),
  params: z.record(z.string(), z.unknown()).optional().describe('Merged into the request for a page.'),
  usd_per_1k: z.coerce.number().min(0).optional().describe('The price of 1,000 pages.'),
});
export type FetchFields = z.output<typeof fetchFields>;
