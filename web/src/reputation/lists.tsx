import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { formatRecent } from "../lib/format";
import { usePages } from "../lib/use-pages";
import { useSettled } from "../lib/use-settled";
import { Row } from "../settings/row";
import { fill, t } from "../text";
import { AddButton } from "../ui/button";
import { askFirst, openForm } from "../ui/dialog";
import { SearchField, TextField, URL_INPUT } from "../ui/field";
import { Badge, PageHeading } from "../ui/parts";
import { named, SelectField } from "../ui/select";
import { Empty, PagedList } from "../ui/states";
import { Lookup } from "./lookup";
import { Sources } from "./sources";

const listNames = { deny: t.listDenied, allow: t.listAllowed };

export function Lists() {
  const [typed, setTyped] = useState("");
  const q = useSettled(typed);
  const list = usePages((cursor) => api.get("/v1/reputation/entries", { query: { q, cursor } }), q);
  return (
    <div class="stack">
      <PageHeading
        title={t.listsTitle}
        text={t.listsText}
        actions={<AddButton onClick={() => openNewEntry(list.reload)}>{t.addListEntry}</AddButton>}
      />
      <SearchField name="q" label={t.searchLists} onText={setTyped} />
      <PagedList from={list} empty={<Empty title={q ? t.noMatches : t.noListEntries} />}>
        {(entry) => <Entry key={entry.id} entry={entry} reload={list.reload} />}
      </PagedList>
      <Lookup />
      <Sources />
    </div>
  );
}

function Entry({ entry, reload }: { entry: Schemas["ListEntry"]; reload: () => Promise<void> }) {
  const remove = () =>
    askFirst({
      title: fill(t.removeNamed, { name: entry.pattern }),
      text: entry.list === "deny" ? t.removeDeniedText : t.removeAllowedText,
      action: t.remove,
      onSubmit: () => api.delete("/v1/reputation/entries/{id}", { path: { id: entry.id } }).then(reload),
    });
  return (
    <Row
      title={entry.pattern}
      badges={<Badge tone={entry.list === "deny" ? "bad" : "good"}>{listNames[entry.list]}</Badge>}
      facts={[formatRecent(entry.created_at), entry.note]}
      menu={[{ label: t.remove, isDangerous: true, act: remove }]}
    />
  );
}

function openNewEntry(onAdded: () => Promise<void>) {
  openForm({
    title: t.addListEntry,
    action: t.add,
    fields: (
      <>
        <TextField {...URL_INPUT} name="pattern" label={t.listPattern} hint={t.listPatternHint} required />
        <SelectField name="list" label={t.whichList} choices={named(["deny", "allow"], listNames)} value="deny" />
        <TextField name="note" label={t.listNote} />
      </>
    ),
    onSubmit: ({ pattern = "", list, note }) =>
      api
        .post("/v1/reputation/entries", { body: { pattern, list: list === "allow" ? list : "deny", note } })
        .then(onAdded),
  });
}
