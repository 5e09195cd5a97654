import { countryName, formatPercent, splitList } from "../lib/format";
import { deviceNames, fill, t } from "../text";
import { Button } from "../ui/button";
import { Check, TextField, URL_INPUT } from "../ui/field";
import { useFieldError } from "../ui/form";
import { type Device, type DraftProps, type RuleDraft, toRuleDraft } from "./draft";

const DEVICES: Device[] = ["desktop", "mobile", "tablet", "ios", "android", "windows", "macos", "linux"];

const ruleTo = (...urls: string[]) => toRuleDraft({ destinations: urls.map((long_url) => ({ long_url })) });

export function RuleFields({ draft: { url, rules }, change }: DraftProps) {
  const splice = (start: number, count: number, ...added: RuleDraft[]) =>
    change({ rules: rules.toSpliced(start, count, ...added) });
  // A rule after a split of all visitors would never apply.
  const splitAt = rules.findIndex((rule) => rule.isSplitOfAll);

  const error = useFieldError("rules");

  return (
    <fieldset name="rules" class="stack">
      <p class="hint">{t.rulesHint}</p>
      {rules.map((rule, index) => (
        <fieldset key={index} class="rule stack" aria-label={fill(t.ruleNumber, { number: index + 1 })}>
          <div class="line">
            <strong class="grow">{rule.isSplitOfAll ? t.splitOfAll : fill(t.ruleNumber, { number: index + 1 })}</strong>
            {index > 0 && (
              <Button
                icon="up"
                label={t.moveUp}
                onClick={() => splice(index - 1, 2, rule, ...rules.slice(index - 1, index))}
              />
            )}
            <Button icon="close" label={t.removeRule} onClick={() => splice(index, 1)} />
          </div>
          {!rule.isSplitOfAll && (
            <Conditions rule={rule} change={(changes) => splice(index, 1, { ...rule, ...changes })} />
          )}
          <Destinations rule={rule} change={(changes) => splice(index, 1, { ...rule, ...changes })} />
        </fieldset>
      ))}
      {error && (
        <p class="error-text" role="alert">
          {error}
        </p>
      )}
      <div class="line wrap">
        <Button icon="plus" onClick={() => splice(splitAt < 0 ? rules.length : splitAt, 0, ruleTo(""))}>
          {t.addRule}
        </Button>
        {splitAt < 0 && (
          <Button icon="split" onClick={() => splice(rules.length, 0, ruleTo(url, ""))}>
            {t.addSplit}
          </Button>
        )}
      </div>
    </fieldset>
  );
}

interface RuleProps {
  rule: RuleDraft;
  change: (changes: Partial<RuleDraft>) => void;
}

function Conditions({ rule, change }: RuleProps) {
  const toggle = (device: Device, isOn: boolean) =>
    change({ devices: DEVICES.filter((other) => (other === device ? isOn : rule.devices.includes(other))) });
  const countries = splitList(rule.countries).map(countryName).join(", ");
  return (
    <>
      <fieldset class="checks">
        <legend>{t.devices}</legend>
        {DEVICES.map((device) => (
          <Check
            key={device}
            label={deviceNames[device]}
            checked={rule.devices.includes(device)}
            onToggle={(isOn) => toggle(device, isOn)}
          />
        ))}
      </fieldset>
      <div class="columns narrow">
        <TextField
          name="countries"
          label={t.countries}
          placeholder="BR, PT"
          hint={countries}
          value={rule.countries}
          onText={(countries) => change({ countries })}
        />
        <TextField
          name="languages"
          label={t.languages}
          placeholder="es, pt-BR"
          value={rule.languages}
          onText={(languages) => change({ languages })}
        />
        <TextField
          name="query"
          label={t.query}
          placeholder="ref=mail"
          value={rule.query}
          onText={(query) => change({ query })}
        />
      </div>
    </>
  );
}

function Destinations({ rule: { destinations }, change }: RuleProps) {
  const splice = (start: number, count: number, ...added: typeof destinations) =>
    change({ destinations: destinations.toSpliced(start, count, ...added) });
  const total = destinations.reduce((sum, { weight }) => sum + Number(weight), 0);
  return (
    <>
      {destinations.map(({ url, weight }, index) => (
        <div key={index} class="destination">
          <TextField
            {...URL_INPUT}
            name="rule_url"
            label={t.sendTo}
            required
            value={url}
            onText={(url) => splice(index, 1, { url, weight })}
          />
          {destinations.length > 1 && (
            <>
              <TextField
                name="weight"
                label={`${t.weight} · ${formatPercent(Number(weight) / total || 0)}`}
                type="number"
                min={1}
                required
                value={weight}
                onText={(weight) => splice(index, 1, { url, weight })}
              />
              <Button icon="close" label={t.removeDestination} onClick={() => splice(index, 1)} />
            </>
          )}
        </div>
      ))}
      <div>
        <Button kind="quiet" icon="plus" onClick={() => splice(destinations.length, 0, { url: "", weight: "1" })}>
          {t.addDestination}
        </Button>
      </div>
    </>
  );
}
