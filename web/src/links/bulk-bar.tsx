import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { usableDomains } from "../api/lists";
import type { Schemas } from "../api/types";
import { fromLocalInput, splitList } from "../lib/format";
import { useShortcut } from "../lib/use-shortcut";
import { TIME_INPUT } from "../link-form/simple-fields";
import { fill, t } from "../text";
import { Button } from "../ui/button";
import { openForm } from "../ui/dialog";
import { TextField } from "../ui/field";
import type { Values } from "../ui/form";
import { Menu } from "../ui/menu";
import { SelectField } from "../ui/select";
import { editLinks, type OnChanged, statusActions } from "./link-actions";
import type { Selection } from "./use-selection";

export function BulkBar({ selection, onChanged }: { selection: Selection; onChanged: OnChanged }) {
  const { links } = selection;
  const actions = useRef<HTMLDivElement>(null);
  useShortcut("a", () => actions.current?.querySelector("button")?.focus());
  const finish: OnChanged = (changed) => {
    selection.clear();
    onChanged(changed);
  };

  function ask(title: string, fields: ComponentChildren, toChanges: (values: Values) => Schemas["LinkEdit"]) {
    openForm({ title, fields, action: t.apply, onSubmit: (values) => editLinks(links, toChanges(values), finish) });
  }

  function askTags(title: string, name: "add_tags" | "remove_tags") {
    ask(title, <TextField name={name} label={t.tags} hint={t.commasHint} required />, (values) => ({
      [name]: splitList(values[name]),
    }));
  }

  function askExpiry() {
    ask(t.setExpiry, <TextField {...TIME_INPUT} name="expires_at" label={t.expiresOrNever} />, (values) => ({
      expires_at: fromLocalInput(values.expires_at),
    }));
  }

  async function askDomain() {
    const choices = (await usableDomains()).map(({ name }) => [name, name] as const);
    const field = (
      <SelectField name="domain" label={t.domain} hint={t.renameHint} choices={choices} value={choices[0]?.[0] ?? ""} />
    );
    ask(t.moveToDomain, field, ({ domain }) => ({ domain }));
  }

  const more = [
    { label: t.addTags, act: () => askTags(t.addTags, "add_tags") },
    { label: t.removeTags, act: () => askTags(t.removeTags, "remove_tags") },
    { label: t.setExpiry, act: askExpiry },
    { label: t.moveToDomain, act: askDomain },
  ];

  return (
    <section class="bulk-bar" aria-label={t.selection}>
      <Button icon="close" label={t.clearSelection} onClick={selection.clear} />
      <strong>{fill(t.selectedCount, { count: links.length })}</strong>
      <Button kind="quiet" onClick={selection.selectAll}>
        {t.selectAll}
      </Button>
      <div class="line" ref={actions}>
        {statusActions(links, finish).map(({ label, act }) => (
          <Button key={label} onClick={act}>
            {label}
          </Button>
        ))}
        <Menu items={more} />
      </div>
    </section>
  );
}
