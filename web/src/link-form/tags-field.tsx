import { useId, useState } from "preact/hooks";
import { someTags } from "../api/lists";
import { splitList } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { fill, t } from "../text";
import { Field } from "../ui/field";
import { Icon } from "../ui/icon";

export function TagsField({ tags, onChange }: { tags: string[]; onChange: (tags: string[]) => void }) {
  const [typed, setTyped] = useState("");
  const known = useLoad(someTags).data ?? [];
  const listId = useId();

  function add(text: string) {
    if (text) onChange([...new Set([...tags, ...splitList(text)])]);
    setTyped("");
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Backspace" && !typed) onChange(tags.slice(0, -1));
    if (event.key !== "Enter" || !typed || event.isComposing) return;
    event.preventDefault();
    add(typed);
  }

  return (
    <Field name="tags" label={t.tags} hint={t.tagsHint}>
      {(control) => (
        <div class="tags-input">
          {tags.map((tag) => (
            <button
              key={tag}
              type="button"
              class="tag"
              aria-label={fill(t.removeNamed, { name: tag })}
              onClick={() => onChange(tags.filter((other) => other !== tag))}
            >
              <bdi class="clip">{tag}</bdi>
              <Icon name="close" />
            </button>
          ))}
          <input
            {...control}
            key="input"
            list={listId}
            autocomplete="off"
            value={typed}
            onInput={({ currentTarget: { value } }) => (value.includes(",") ? add(value) : setTyped(value))}
            onKeyDown={onKeyDown}
            onBlur={() => add(typed)}
          />
          <datalist id={listId}>{known.map((tag) => !tags.includes(tag) && <option key={tag} value={tag} />)}</datalist>
        </div>
      )}
    </Field>
  );
}
