import { api } from "../api/client";
import { hasRole } from "../api/session";
import { navigate, toSearch } from "../lib/address";
import { usePages } from "../lib/use-pages";
import { fill, t } from "../text";
import { askFirst, openForm } from "../ui/dialog";
import { TextField } from "../ui/field";
import { PageHeading } from "../ui/parts";
import { Empty, PagedList } from "../ui/states";
import { Row } from "./row";

// One call changes as many links as it can in a few seconds.
async function untilDone(call: () => Promise<{ done: boolean }>): Promise<void> {
  if (!(await call()).done) await untilDone(call);
}

export function TagList() {
  const list = usePages((cursor) => api.get("/v1/tags", { query: { cursor } }));
  const mayEdit = hasRole("editor");

  const rename = (tag: string) =>
    openForm({
      title: t.rename,
      action: t.save,
      fields: <TextField name="name" label={t.name} hint={t.mergeHint} defaultValue={tag} required />,
      onSubmit: ({ name = "" }) =>
        untilDone(() => api.patch("/v1/tags/{tag}", { path: { tag }, body: { name } })).then(list.reload),
    });
  const remove = (tag: string) =>
    askFirst({
      title: fill(t.removeNamed, { name: tag }),
      text: t.removeTagText,
      action: t.remove,
      onSubmit: () => untilDone(() => api.delete("/v1/tags/{tag}", { path: { tag } })).then(list.reload),
    });

  return (
    <>
      <PageHeading title={t.tags} text={t.tagsText} />
      <PagedList from={list} empty={<Empty title={t.noTags} text={t.noTagsText} />}>
        {({ name, links }) => (
          <Row
            key={name}
            title={name}
            actions={<span class="muted">{fill(t.linkCount, { count: links })}</span>}
            menu={[
              { label: t.showLinks, act: () => navigate(`/${toSearch({ tag: name })}`) },
              mayEdit && { label: t.rename, act: () => rename(name) },
              mayEdit && { label: t.remove, isDangerous: true, act: () => remove(name) },
            ]}
          />
        )}
      </PagedList>
    </>
  );
}
