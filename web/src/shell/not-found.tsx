import { t } from "../text";
import { Anchor } from "../ui/anchor";
import { PageHeading } from "../ui/parts";

export function NotFound({ title = t.noSuchPage, text = t.noSuchPageText }) {
  const way = (
    <Anchor to="/" class="button">
      {t.allLinks}
    </Anchor>
  );
  return <PageHeading title={title} text={text} actions={way} />;
}
