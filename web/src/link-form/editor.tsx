import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Link } from "../api/types";
import { aboutLink } from "../links/link-name";
import { t } from "../text";
import { DialogForm, openDialog } from "../ui/dialog";
import { TextField, URL_INPUT } from "../ui/field";
import { toast } from "../ui/toasts";
import { type Draft, toChanges, toDraft } from "./draft";
import { Options } from "./options";

type OnSaved = (link: Link) => void;

export function openEditor(link: Link, onSaved: OnSaved): void {
  openDialog({ title: t.editLink, isWide: true, body: <Editor link={link} onSaved={onSaved} /> });
}

function Editor({ link, onSaved }: { link: Link; onSaved: OnSaved }) {
  const [draft, setDraft] = useState(() => toDraft(link));
  const change = (changes: Partial<Draft>) => setDraft((old) => ({ ...old, ...changes }));

  async function save() {
    onSaved(await api.patch("/v1/links/{code}", { ...aboutLink(link), body: toChanges(draft, link) }));
    toast(t.saved);
  }

  return (
    <DialogForm action={t.save} onSubmit={save}>
      <TextField
        {...URL_INPUT}
        name="long_url"
        label={t.destination}
        required
        value={draft.url}
        onText={(url) => change({ url })}
      />
      <Options draft={draft} change={change} link={link} />
    </DialogForm>
  );
}
