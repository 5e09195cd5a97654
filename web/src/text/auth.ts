import type { Texts } from "./languages";

export const auth = {
  email: ["Email", "Correo electrónico", "E-mail"],
  password: ["Password", "Contraseña", "Senha"],
  passwordHint: ["At least 10 characters.", "Al menos 10 caracteres.", "Pelo menos 10 caracteres."],
  code: ["Code", "Código", "Código"],
  logIn: ["Log in", "Iniciar sesión", "Entrar"],
  logOut: ["Log out", "Cerrar sesión", "Sair"],
  wrongPassword: [
    "The email or the password is wrong.",
    "El correo o la contraseña son incorrectos.",
    "O e-mail ou a senha estão incorretos.",
  ],
  singleSignOn: ["Continue with single sign-on", "Continuar con inicio de sesión único", "Continuar com login único"],
  oneMoreStep: ["One more step", "Un paso más", "Mais um passo"],
  enterCode: [
    "Enter the six digits from your authenticator, or a recovery code.",
    "Escribe los seis dígitos de tu autenticador o un código de recuperación.",
    "Digite os seis dígitos do seu autenticador ou um código de recuperação.",
  ],

  welcome: ["Welcome", "Te damos la bienvenida", "Boas-vindas"],
  setupText: [
    "Create the first account. It will run this install.",
    "Crea la primera cuenta. Administrará esta instalación.",
    "Crie a primeira conta. Ela vai administrar esta instalação.",
  ],
  setupNeeded: [
    "Nobody has an account yet. Open the set-up link that curto printed when it started.",
    "Aún no hay cuentas. Abre el enlace de configuración que curto mostró al arrancar.",
    "Ainda não há contas. Abra o link de configuração que o curto mostrou ao iniciar.",
  ],
  createAccount: ["Create account", "Crear cuenta", "Criar conta"],
  haveAccount: ["I already have an account", "Ya tengo una cuenta", "Já tenho uma conta"],

  joinWorkspace: ["Join {name}", "Únete a {name}", "Participe de {name}"],
  invitedAs: [
    "You are invited with the role {role}.",
    "Te han invitado con el rol {role}.",
    "Você recebeu um convite com a função {role}.",
  ],
  acceptInvitation: ["Accept invitation", "Aceptar invitación", "Aceitar convite"],
  invitationGone: ["This invitation no longer works", "Esta invitación ya no es válida", "Este convite não vale mais"],
  invitationGoneText: [
    "It was used, revoked or has expired. Ask for a new one.",
    "Se usó, se revocó o caducó. Pide una nueva.",
    "Ele foi usado, revogado ou expirou. Peça um novo.",
  ],
  noWorkspace: ["You are in no workspace", "No estás en ningún espacio", "Você não está em nenhum espaço"],
  noWorkspaceText: [
    "Ask an owner for an invitation link.",
    "Pide un enlace de invitación a un propietario.",
    "Peça um link de convite a um proprietário.",
  ],
} satisfies Texts;
