import { refreshSession } from "../api/account";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { CurrentPassword, OneTimeCode } from "../auth/credential-fields";
import { t } from "../text";
import { Button } from "../ui/button";
import { Copyable } from "../ui/copy";
import { openForm, showOnce } from "../ui/dialog";
import { Section } from "../ui/parts";

export function TwoStep({ isOn }: { isOn: boolean }) {
  const action = <Button onClick={isOn ? turnOff : askPassword}>{isOn ? t.turnOff : t.turnOn}</Button>;
  return <Section title={t.twoStep} text={isOn ? t.twoStepOn : t.twoStepOff} actions={action} />;
}

function askPassword() {
  openForm({
    title: t.twoStep,
    action: t.continue,
    fields: <CurrentPassword />,
    onSubmit: async ({ password = "" }) => askCode(await api.post("/v1/me/totp", { body: { password } })),
  });
}

function askCode({ svg, secret }: Schemas["TotpEnrolment"]) {
  openForm({
    title: t.scanCode,
    action: t.turnOn,
    fields: (
      <>
        <div class="qr-code">
          <img src={`data:image/svg+xml,${encodeURIComponent(svg)}`} alt={t.qrCode} width={176} height={176} />
          <p>{t.scanCodeText}</p>
        </div>
        <Copyable label={t.orTypeSecret} text={secret} />
        <OneTimeCode />
      </>
    ),
    async onSubmit({ code = "" }) {
      const { recovery_codes } = await api.post("/v1/me/totp/confirm", { body: { code } });
      showOnce(t.recoveryCodes, <Copyable label={t.recoveryCodesText} text={recovery_codes.join("\n")} />);
      await refreshSession();
    },
  });
}

function turnOff() {
  openForm({
    title: t.turnOffTwoStep,
    action: t.turnOff,
    isDangerous: true,
    fields: (
      <>
        <CurrentPassword />
        <OneTimeCode />
      </>
    ),
    async onSubmit({ password = "", code = "" }) {
      await api.post("/v1/me/totp/disable", { body: { password, code } });
      await refreshSession();
    },
  });
}
