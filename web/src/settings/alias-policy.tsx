import { api } from "../api/client";
import { splitList } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { t } from "../text";
import { Check, Field, TextField } from "../ui/field";
import { Form, Submit, type Values } from "../ui/form";
import { PageHeading } from "../ui/parts";
import { Loaded } from "../ui/states";
import { toast } from "../ui/toasts";

const LENGTH = { type: "number", min: 1, max: 255, required: true };

async function save({ allowed, min_length, max_length, pattern, reserved_words }: Values) {
  const lengths = { min_length: Number(min_length), max_length: Number(max_length) };
  await api.put("/v1/policy/aliases", {
    body: { allowed: Boolean(allowed), ...lengths, pattern, reserved_words: splitList(reserved_words) },
  });
  toast(t.saved);
}

export function AliasPolicy() {
  const policy = useLoad(() => api.get("/v1/policy"));
  return (
    <>
      <PageHeading title={t.aliasPolicy} text={t.aliasPolicyText} />
      <Loaded from={policy}>
        {({ aliases }) => (
          <Form onSubmit={save} class="card stack">
            <Check name="allowed" label={t.allowAliases} defaultChecked={aliases.allowed} />
            <div class="columns narrow">
              <TextField {...LENGTH} name="min_length" label={t.leastLength} defaultValue={`${aliases.min_length}`} />
              <TextField
                {...LENGTH}
                name="max_length"
                label={t.greatestLength}
                defaultValue={`${aliases.max_length}`}
              />
            </div>
            <TextField
              name="pattern"
              label={t.pattern}
              hint={t.patternHint}
              placeholder="[a-z0-9-]+"
              spellcheck={false}
              defaultValue={aliases.pattern}
            />
            <Field name="reserved_words" label={t.reservedWords} hint={t.commasHint}>
              {(control) => <textarea {...control} rows={3} defaultValue={aliases.reserved_words?.join(", ")} />}
            </Field>
            <Submit>{t.save}</Submit>
          </Form>
        )}
      </Loaded>
    </>
  );
}
