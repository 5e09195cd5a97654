import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { absentOn } from "../api/problem";
import { usePages } from "../lib/use-pages";
import { useSettled } from "../lib/use-settled";
import { keyOf } from "../links/link-name";
import { t } from "../text";
import { SearchField, URL_INPUT } from "../ui/field";
import { PageHeading } from "../ui/parts";
import { Empty, PagedList } from "../ui/states";
import { CaseRow } from "./case-row";

interface Props {
  path: "/v1/moderation/queue" | "/v1/moderation/takedowns";
  title: string;
  text: string;
  empty: ComponentChildren;
}

async function lookUp(link: string) {
  const found = await api.get("/v1/moderation/case", { query: { link } }).catch(absentOn(404));
  return { items: found ? [found] : [] };
}

function Cases({ path, title, text, empty }: Props) {
  const [typed, setTyped] = useState("");
  const asked = useSettled(typed).trim();
  const list = usePages((cursor) => (asked ? lookUp(asked) : api.get(path, { query: { cursor } })), asked);
  return (
    <div class="stack">
      <PageHeading title={title} text={text} />
      <SearchField name="link" label={t.findAnyLink} value={typed} onText={setTyped} {...URL_INPUT} />
      <PagedList from={list} empty={asked ? <Empty title={t.noSuchLink} /> : empty}>
        {(found) => <CaseRow key={keyOf(found.link)} of={found} reload={list.reload} />}
      </PagedList>
    </div>
  );
}

export function Queue() {
  const empty = <Empty title={t.emptyQueue} text={t.emptyQueueText} />;
  return <Cases path="/v1/moderation/queue" title={t.queue} text={t.queueText} empty={empty} />;
}

export function Takedowns() {
  const empty = <Empty title={t.noTakedowns} />;
  return <Cases path="/v1/moderation/takedowns" title={t.takedowns} text={t.takedownsText} empty={empty} />;
}
