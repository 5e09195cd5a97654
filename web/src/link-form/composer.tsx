import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Link } from "../api/types";
import { changeQuery, useAddress } from "../lib/address";
import { copy } from "../lib/clipboard";
import { useShortcut } from "../lib/use-shortcut";
import { linkAddress } from "../links/link-name";
import { ShortUrl } from "../links/link-parts";
import { t } from "../text";
import { Anchor } from "../ui/anchor";
import { CopyButton } from "../ui/copy";
import { TextField, URL_INPUT } from "../ui/field";
import { Form, Submit } from "../ui/form";
import { Icon } from "../ui/icon";
import { type Draft, toChanges, toDraft, toFields } from "./draft";
import { Options } from "./options";

interface Made {
  link: Link;
  isCopied: boolean;
}

/** Paste, press Enter, and the short link is on the clipboard. The bookmarklet fills it through the address. */
export function Composer({ onCreated }: { onCreated: () => void }) {
  const { url = "", title = "" } = useAddress().query;
  const [draft, setDraft] = useState({ ...toDraft(), url, title });
  const [made, setMade] = useState<Made>();
  const card = useRef<HTMLDivElement>(null);
  const change = (changes: Partial<Draft>) => setDraft((old) => ({ ...old, ...changes }));
  const focus = () => card.current?.querySelector("input")?.focus({ preventScroll: true });

  useShortcut("c", () => {
    focus();
    scrollTo(0, 0);
  });
  // On a phone this would raise the keyboard over the list.
  useLayoutEffect(() => void (matchMedia("(pointer: coarse)").matches || focus()), []);

  async function create() {
    const creating = api.post("/v1/links", { body: { ...toChanges(draft), long_url: toFields(draft).long_url } });
    const copying = copy(creating.then((link) => link.short_url));
    const link = await creating;
    setDraft({ ...toDraft(), domain: draft.domain });
    if (url) changeQuery({ url: null, title: null }, { replace: true });
    onCreated();
    focus();
    setMade({ link, isCopied: await copying });
  }

  return (
    <div class="composer card" ref={card}>
      <Form onSubmit={create}>
        <div class="composer-line">
          <TextField
            {...URL_INPUT}
            name="long_url"
            label={t.destination}
            hidesLabel
            placeholder={t.pasteUrl}
            required
            value={draft.url}
            onText={(url) => change({ url })}
          />
          <Submit>{t.shorten}</Submit>
        </div>
        <Options draft={draft} change={change} />
      </Form>
      <div role="status">{made && <Result {...made} />}</div>
    </div>
  );
}

function Result({ link, isCopied }: Made) {
  return (
    <div class="composer-result">
      <Icon name="check" />
      <span>{isCopied ? t.createdAndCopied : t.created}</span>
      <Anchor to={linkAddress(link)} class="clip">
        <ShortUrl link={link} />
      </Anchor>
      <CopyButton text={link.short_url} />
    </div>
  );
}
