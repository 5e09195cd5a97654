import { useState } from "preact/hooks";
import { fileUrl } from "../api/client";
import type { Link } from "../api/types";
import { useSettled } from "../lib/use-settled";
import { aboutLink } from "../links/link-name";
import { t } from "../text";
import { openDialog } from "../ui/dialog";
import { Check, TextField } from "../ui/field";
import { Icon } from "../ui/icon";
import { named, SelectField } from "../ui/select";

const LEVELS = ["L", "M", "Q", "H"] as const;
const PRINT_PIXELS = 1024;

export const openQrCode = (link: Link) => openDialog({ title: t.qrCode, body: <QrCode link={link} /> });

export function QrCode({ link }: { link: Link }) {
  const [color, setColor] = useState("#000000");
  const [isClear, setClear] = useState(false);
  const [level, setLevel] = useState<(typeof LEVELS)[number]>("M");
  const look = {
    color: useSettled(color).slice(1),
    background: isClear ? "transparent" : "ffffff",
    error_correction: level,
  };
  const url = (format: "png" | "svg") =>
    fileUrl("/v1/links/{code}/qr", aboutLink(link, { ...look, format, size: PRINT_PIXELS }));

  return (
    <div class="qr-code">
      <img src={url("svg")} alt={t.qrCode} width={176} height={176} />
      <div class="stack">
        <div class="line">
          <TextField name="color" label={t.colour} type="color" value={color} onText={setColor} />
          <SelectField
            name="error_correction"
            label={t.errorCorrection}
            choices={named(LEVELS, { L: "7%", M: "15%", Q: "25%", H: "30%" })}
            value={level}
            onPick={setLevel}
          />
        </div>
        <Check label={t.transparent} checked={isClear} onToggle={setClear} />
        <div class="line">
          {(["png", "svg"] as const).map((format) => (
            <a key={format} class="button" href={url(format)} download={`${link.code}.${format}`}>
              <Icon name="download" />
              {format.toUpperCase()}
            </a>
          ))}
        </div>
      </div>
    </div>
  );
}
