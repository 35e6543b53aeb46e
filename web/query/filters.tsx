import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { TRIAL_STATES } from '../../src/core/trial.js';
import { labelOf } from '../../src/report/catalog.js';
import type { QueryList } from '../../src/server/explore/query-index.js';

import { go, type Parameters, type Place, pageUrl } from '../address.js';
import { useKeys } from '../hooks.js';
import { Choice, type Option } from '../parts/controls.js';
import { causeLabel } from '../parts/result.js';

export function Filters({ run, parameters, list }: Place & { list: QueryList }): VNode {
  const { search = '', field, value, metric, among, region, either } = parameters;
  const counts = new Map(
    [...list.counts, ...(list.counted ? [list.counted] : [])].map(({ count, label }) => [count, label]),
  );
  const change = (changes: Parameters, replace = false): void =>
    go(pageUrl(run, 'queries', { ...parameters, ...changes, page: undefined }), { replace });
  const choice = (name: string, label: string, options: Option[], none = 'any'): VNode => (
    <Choice
      label={label}
      none={none}
      options={options}
      value={parameters[name]}
      onChange={(to) => change({ [name]: to })}
    />
  );

  const box = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => box.current?.focus() });
  useLayoutEffect(() => {
    if (box.current && box.current.value !== search) box.current.value = search;
  }, [search]);

  return (
    <search class="row filters">
      <label class="field grow">
        <span>Search</span>
        <input
          ref={box}
          type="search"
          placeholder="Query, id or answer"
          aria-keyshortcuts="/"
          onInput={({ currentTarget }) => change({ search: currentTarget.value }, search !== '')}
        />
      </label>
      {field !== undefined && field !== 'type' ? (
        <Choice
          label={labelOf(field)}
          none="any"
          options={[]}
          value={value}
          onChange={() => change({ field: '', value: '' })}
        />
      ) : (
        list.types.length > 0 && (
          <Choice
            label="Type"
            none="any"
            options={list.types}
            value={value}
            onChange={(type) => change({ field: type && 'type', value: type })}
          />
        )
      )}
      {choice('provider', 'Provider', list.providers)}
      {choice('outcome', 'Outcome', ['right', ['partly', 'partly right'], 'wrong', ['missed', 'not fully right']])}
      {choice('state', 'State', [...TRIAL_STATES])}
      {list.causes.length > 0 &&
        choice(
          'cause',
          'Cause',
          list.causes.map((cause) => [cause, causeLabel(cause)]),
        )}
      {counts.size > 0 && choice('count', 'Holds', [...counts])}
      {metric && choice('metric', 'Behind the figure', [[metric, labelOf(metric)]])}
      {among && choice('among', 'Scored repeats of', [[among, `${among} queries`]])}
      {region && choice('region', 'Region', [region])}
      {list.providers.length > 1 && (
        <div class="row pair">
          {choice('better', 'A right', list.providers)}
          {choice('worse', 'B wrong', list.providers)}
          {either && choice('either', 'Or the reverse', [['true', 'yes']], 'no')}
        </div>
      )}
      {choice(
        'sort',
        'Order',
        [
          ['split', 'most divided'],
          ['slowest', 'slowest first'],
        ],
        'as asked',
      )}
    </search>
  );
}
