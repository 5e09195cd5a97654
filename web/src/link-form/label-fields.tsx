import { useState } from "preact/hooks";
import { api } from "../api/client";
import { toProblem } from "../api/problem";
import { t } from "../text";
import { Button } from "../ui/button";
import { TextField } from "../ui/field";
import type { DraftProps } from "./draft";
import { TagsField } from "./tags-field";

export function LabelFields({ draft, change }: DraftProps) {
  const [failure, setFailure] = useState<string>();

  function setTitle(title: string) {
    setFailure(undefined);
    change({ title });
  }

  async function fetchTitle() {
    try {
      const { title, problem } = await api.post("/v1/titles", { body: { long_url: draft.url } });
      if (title) setTitle(title);
      else setFailure(problem ?? undefined);
    } catch (error) {
      setFailure(toProblem(error).message);
    }
  }

  return (
    <div class="columns">
      <div>
        <TextField name="title" label={t.title} dir="auto" value={draft.title} error={failure} onText={setTitle} />
        {draft.url && (
          <Button kind="quiet" icon="download" onClick={fetchTitle}>
            {t.fetchTitle}
          </Button>
        )}
      </div>
      <TagsField tags={draft.tags} onChange={(tags) => change({ tags })} />
    </div>
  );
}
