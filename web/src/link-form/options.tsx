import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import type { Schemas } from "../api/types";
import { t } from "../text";
import { Icon } from "../ui/icon";
import { AddressFields } from "./address-fields";
import { type DraftProps, toChanges } from "./draft";
import { LabelFields } from "./label-fields";
import { RuleFields } from "./rule-fields";
import { AccessFields, RedirectFields, ScheduleFields, UtmFields } from "./simple-fields";

interface Group {
  label: string;
  Fields: ComponentType<DraftProps>;
  sets: (keyof Schemas["LinkEdit"] | "utm")[];
}

const GROUPS: Group[] = [
  { label: t.alias, Fields: AddressFields, sets: ["custom_alias", "domain"] },
  { label: t.titleAndTags, Fields: LabelFields, sets: ["title", "tags"] },
  { label: "UTM", Fields: UtmFields, sets: ["utm"] },
  { label: t.schedule, Fields: ScheduleFields, sets: ["starts_at", "expires_at"] },
  { label: t.access, Fields: AccessFields, sets: ["password", "max_clicks"] },
  { label: t.rulesAndSplits, Fields: RuleFields, sets: ["rules"] },
  { label: t.redirect, Fields: RedirectFields, sets: ["redirect_type", "forward_query", "forward_path"] },
];

function isInUse({ sets }: Group, { draft }: DraftProps): boolean {
  const given = toChanges(draft);
  return sets.some((name) => (name === "utm" ? Object.values(draft.utm).some(Boolean) : name in given));
}

/** All of a link but its destination, in groups that unfold. Those in use start unfolded. */
export function Options(props: DraftProps) {
  const [unfolded, setUnfolded] = useState(() => GROUPS.filter((group) => isInUse(group, props)));
  const toggle = (group: Group) =>
    setUnfolded(unfolded.includes(group) ? unfolded.filter((other) => other !== group) : [...unfolded, group]);

  return (
    <>
      <div class="chips">
        {GROUPS.map((group) => (
          <button
            key={group.label}
            type="button"
            class="chip"
            aria-expanded={unfolded.includes(group)}
            onClick={() => toggle(group)}
          >
            <Icon name={isInUse(group, props) ? "check" : "plus"} />
            {group.label}
          </button>
        ))}
      </div>
      {GROUPS.filter((group) => unfolded.includes(group)).map(({ label, Fields }) => (
        <section key={label} class="option-group">
          <h2>{label}</h2>
          <Fields {...props} />
        </section>
      ))}
    </>
  );
}
