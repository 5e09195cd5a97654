import { useState } from "preact/hooks";
import { api } from "../api/client";
import { BASE } from "../lib/address";
import { useLoad } from "../lib/use-load";
import { t } from "../text";
import { Copyable } from "../ui/copy";
import { SearchField } from "../ui/field";
import { PageHeading } from "../ui/parts";
import { Empty, Loaded } from "../ui/states";
import { curlLine } from "./keys";
import { type Call, type Document, type Property, readCalls } from "./openapi";
import { Disclosure } from "./row";

const AREAS_IN_FRONT = ["links", "stats", "tags", "domains", "webhooks"];
const areaOf = ({ path }: Call) => path.replace(/^(\/v1)?\/([^/]+).*/, "$2");

const rank = (call: Call) => [...AREAS_IN_FRONT, areaOf(call)].indexOf(areaOf(call));

export function ApiReference() {
  const calls = useLoad(async () => readCalls((await api.get("/v1/openapi.json")) as unknown as Document));
  const [search, setSearch] = useState("");
  const matches = ({ method, path, summary }: Call) =>
    `${method} ${path} ${summary}`.toLowerCase().includes(search.toLowerCase());

  const file = (
    <a class="button" href={`${BASE}/v1/openapi.json`}>
      openapi.json
    </a>
  );
  return (
    <div class="stack">
      <PageHeading title={t.apiReference} text={t.apiReferenceText} actions={file} />
      <Copyable label={t.tryIt} text={curlLine({ key: "$KEY", role: "editor" })} />
      <SearchField name="q" label={t.searchCalls} value={search} onText={setSearch} />
      <Loaded from={calls}>{(all) => <Calls calls={all.filter(matches)} />}</Loaded>
    </div>
  );
}

function Calls({ calls }: { calls: Call[] }) {
  if (calls.length === 0) return <Empty title={t.noMatches} />;
  const areas = Map.groupBy(
    calls.toSorted((a, b) => rank(a) - rank(b)),
    areaOf,
  );
  return [...areas].map(([area, members]) => (
    <section key={area} class="api-area">
      <h2 lang="en">/{area}</h2>
      <ul class="rows">
        {members.map((call) => (
          <CallDetails key={call.method + call.path} call={call} />
        ))}
      </ul>
    </section>
  ));
}

function CallDetails({ call }: { call: Call }) {
  const summary = (
    <>
      <code class={call.method === "GET" ? "method" : "method writes"}>{call.method}</code>
      <span class="row-text">
        <code class="clip">{call.path}</code>
        <span class="facts" lang="en">
          {call.summary}
        </span>
      </span>
    </>
  );
  const parts = { [t.parameters]: call.parameters, [t.requestBody]: call.body, [t.reply]: call.reply };
  return (
    <Disclosure summary={summary}>
      {call.description && <p lang="en">{call.description}</p>}
      {Object.entries(parts).map(
        ([title, properties]) =>
          properties.length > 0 && (
            <div key={title}>
              <h3>{title}</h3>
              <Properties properties={properties} marksRequired={title !== t.reply} />
            </div>
          ),
      )}
      <dl class="pairs" lang="en">
        {call.statuses.map(({ status, description }) => (
          <div key={status}>
            <dt>{status}</dt>
            <dd>{description}</dd>
          </div>
        ))}
      </dl>
    </Disclosure>
  );
}

function Properties({ properties, marksRequired }: { properties: Property[]; marksRequired: boolean }) {
  return (
    <ul class="properties">
      {properties.map(({ name, type, isRequired, description, inner }) => (
        <li key={name}>
          <code class="strong">{name}</code> <code class="muted">{type}</code>{" "}
          {marksRequired && isRequired && <em>{t.required}</em>}
          <p lang="en">{description}</p>
          {inner.length > 0 && <Properties properties={inner} marksRequired={marksRequired} />}
        </li>
      ))}
    </ul>
  );
}
