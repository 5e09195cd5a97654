import { ROOT } from "../lib/address";
import { t } from "../text";
import { Copyable } from "../ui/copy";
import { Icon } from "../ui/icon";
import { PageHeading } from "../ui/parts";

// It only fills the form. If an address could create a link, any site could make one in the user's name.
const QUERY = "new URLSearchParams({url:location.href,title:document.title})";
const SCRIPT = `javascript:void open('${location.origin}${ROOT}/?'+${QUERY},'_blank','noopener')`;

export function Bookmarklet() {
  return (
    <>
      <PageHeading title={t.bookmarklet} text={t.bookmarkletText} />
      <div class="card stack">
        <p>{t.dragBookmarklet}</p>
        <div>
          <a class="button primary" href={SCRIPT} onClick={(event) => event.preventDefault()}>
            <Icon name="link" />
            {t.shorten}
          </a>
        </div>
        <Copyable label={t.pasteBookmarklet} text={SCRIPT} />
      </div>
    </>
  );
}
