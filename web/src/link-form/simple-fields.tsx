import { timeZone } from "../lib/format";
import { fill, t } from "../text";
import { Check, TextField } from "../ui/field";
import { SelectField } from "../ui/select";
import type { DraftProps } from "./draft";
import { readUtm, UTM_NAMES } from "./utm";

export function UtmFields({ draft, change }: DraftProps) {
  return (
    <div class="columns narrow">
      {UTM_NAMES.map((name) => (
        <TextField
          key={name}
          name={name}
          label={t[name]}
          value={draft.utm[name] ?? readUtm(draft.url, name)}
          onText={(value) => change({ utm: { ...draft.utm, [name]: value } })}
        />
      ))}
    </div>
  );
}

export const TIME_INPUT = {
  type: "datetime-local",
  max: "9999-12-30T00:00",
  hint: fill(t.inTimeZone, { zone: timeZone.replaceAll("_", " ") }),
};

export function ScheduleFields({ draft, change }: DraftProps) {
  return (
    <div class="columns">
      <TextField
        {...TIME_INPUT}
        name="starts_at"
        label={t.starts}
        value={draft.startsAt}
        onText={(startsAt) => change({ startsAt })}
      />
      <TextField
        {...TIME_INPUT}
        name="expires_at"
        label={t.expires}
        value={draft.expiresAt}
        onText={(expiresAt) => change({ expiresAt })}
      />
    </div>
  );
}

export function AccessFields({ draft, change, link }: DraftProps) {
  return (
    <div class="columns">
      <div>
        <TextField
          name="password"
          label={t.password}
          hint={draft.keepsPassword ? t.keepPasswordHint : t.linkPasswordHint}
          type="password"
          autocomplete="new-password"
          value={draft.password}
          onText={(password) => change({ password })}
        />
        {link?.has_password && (
          <Check
            label={t.removePassword}
            checked={!draft.keepsPassword}
            onToggle={(removes) => change({ keepsPassword: !removes, password: "" })}
          />
        )}
      </div>
      <TextField
        name="max_clicks"
        label={t.clickLimit}
        hint={t.clickLimitHint}
        type="number"
        min={1}
        value={draft.maxClicks}
        onText={(maxClicks) => change({ maxClicks })}
      />
    </div>
  );
}

const REDIRECT_TYPES = [302, 301, 307, 308] as const;

export function RedirectFields({ draft, change }: DraftProps) {
  return (
    <div class="columns">
      <SelectField
        name="redirect_type"
        label={t.redirectType}
        hint={t.redirectTypeHint}
        choices={REDIRECT_TYPES.map((type) => [type, t[`redirect${type}`]])}
        value={draft.redirectType}
        onPick={(redirectType) => change({ redirectType })}
      />
      <fieldset>
        <legend>{t.passOn}</legend>
        <Check
          label={t.forwardQuery}
          checked={draft.forwardsQuery}
          onToggle={(forwardsQuery) => change({ forwardsQuery })}
        />
        <Check
          label={t.forwardPath}
          checked={draft.forwardsPath}
          onToggle={(forwardsPath) => change({ forwardsPath })}
        />
      </fieldset>
    </div>
  );
}
