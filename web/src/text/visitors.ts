import type { Texts } from "./languages";

/** For the pages that the server renders. src/redirect/pages.cpp names these keys. */
export const visitors = {
  notFound: ["Link not found", "Enlace no encontrado", "Link não encontrado"],
  notFoundText: [
    "It does not exist, or no longer works. Check it for typing mistakes, or ask whoever shared it.",
    "No existe o ya no funciona. Comprueba que esté bien escrito o pregunta a quien lo compartió.",
    "Ele não existe ou não funciona mais. Confira a digitação ou pergunte a quem o compartilhou.",
  ],
  unavailable: ["Try again in a moment", "Inténtalo en un momento", "Tente de novo em instantes"],
  unavailableText: [
    "This link cannot be looked up right now. Reload the page in a few seconds.",
    "Ahora no se puede consultar este enlace. Recarga la página en unos segundos.",
    "Não é possível consultar este link agora. Recarregue a página em alguns segundos.",
  ],
  neutral: ["Open this link?", "¿Abrir este enlace?", "Abrir este link?"],
  neutralText: [
    "This link can be opened only a limited number of times.",
    "Este enlace solo puede abrirse un número limitado de veces.",
    "Este link só pode ser aberto um número limitado de vezes.",
  ],
  locked: ["This link has a password", "Este enlace tiene contraseña", "Este link tem senha"],
  lockedText: [
    "Enter the password that came with it.",
    "Escribe la contraseña que recibiste con él.",
    "Digite a senha que veio com ele.",
  ],
  password: ["Password", "Contraseña", "Senha"],
  continue: ["Continue", "Continuar", "Continuar"],
  wrongPassword: ["That is not the password.", "Esa no es la contraseña.", "Essa não é a senha."],
  tooManyGuesses: [
    "There have been too many tries. Wait a minute, then try again.",
    "Ha habido demasiados intentos. Espera un minuto y vuelve a probar.",
    "Houve tentativas demais. Espere um minuto e tente de novo.",
  ],
} satisfies Texts;
