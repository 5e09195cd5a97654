import type { Texts } from "./languages";

export const linkForm = {
  destination: ["Destination", "Destino", "Destino"],
  pasteUrl: ["Paste a long URL", "Pega una URL larga", "Cole uma URL longa"],
  shorten: ["Shorten", "Acortar", "Encurtar"],
  created: ["Created", "Creado", "Criado"],
  createdAndCopied: ["Copied", "Copiado", "Copiado"],
  editLink: ["Edit link", "Editar enlace", "Editar link"],

  alias: ["Alias", "Alias", "Apelido"],
  domain: ["Domain", "Dominio", "Domínio"],
  aliasHint: [
    "Leave it empty for a generated code.",
    "Déjalo vacío para generar un código.",
    "Deixe vazio para gerar um código.",
  ],
  aliasFree: ["Available.", "Disponible.", "Disponível."],
  renameHint: [
    "The earlier address keeps working.",
    "La dirección anterior sigue funcionando.",
    "O endereço anterior continua funcionando.",
  ],

  titleAndTags: ["Title and tags", "Título y etiquetas", "Título e etiquetas"],
  title: ["Title", "Título", "Título"],
  fetchTitle: ["Get it from the page", "Obtenerlo de la página", "Obter da página"],
  tags: ["Tags", "Etiquetas", "Etiquetas"],
  tagsHint: ["Press Enter after each.", "Pulsa Intro después de cada una.", "Pressione Enter depois de cada uma."],

  utm_source: ["Source", "Fuente", "Origem"],
  utm_medium: ["Medium", "Medio", "Mídia"],
  utm_campaign: ["Campaign", "Campaña", "Campanha"],
  utm_term: ["Term", "Término", "Termo"],
  utm_content: ["Content", "Contenido", "Conteúdo"],

  schedule: ["Schedule", "Vigencia", "Vigência"],
  starts: ["Starts", "Empieza", "Começa"],
  expires: ["Expires", "Caduca", "Expira"],
  expiresOrNever: ["Expires (empty for never)", "Caduca (vacío para nunca)", "Expira (vazio para nunca)"],
  inTimeZone: ["In your time zone, {zone}.", "En tu zona horaria, {zone}.", "No seu fuso horário, {zone}."],

  access: ["Password and limit", "Contraseña y límite", "Senha e limite"],
  linkPasswordHint: [
    "Visitors must enter it first.",
    "Los visitantes deben escribirla primero.",
    "Os visitantes precisam digitá-la primeiro.",
  ],
  keepPasswordHint: [
    "Leave it empty to keep the present one.",
    "Déjala vacía para conservar la actual.",
    "Deixe vazia para manter a atual.",
  ],
  removePassword: ["Remove the password", "Quitar la contraseña", "Remover a senha"],
  clickLimit: ["Click limit", "Límite de clics", "Limite de cliques"],
  clickLimitHint: [
    "Then the link expires. Bots do not count.",
    "Después, el enlace caduca. Los bots no cuentan.",
    "Depois, o link expira. Robôs não contam.",
  ],

  redirect: ["Redirect", "Redirección", "Redirecionamento"],
  redirectType: ["Type", "Tipo", "Tipo"],
  redirectTypeHint: [
    "Browsers remember a permanent one, so repeat clicks may go uncounted.",
    "Los navegadores recuerdan las permanentes, así que pueden perderse clics repetidos.",
    "Os navegadores guardam os permanentes, então cliques repetidos podem não contar.",
  ],
  redirect301: ["301 Permanent", "301 Permanente", "301 Permanente"],
  redirect302: ["302 Temporary", "302 Temporal", "302 Temporário"],
  redirect307: ["307 Temporary, same method", "307 Temporal, mismo método", "307 Temporário, mesmo método"],
  redirect308: ["308 Permanent, same method", "308 Permanente, mismo método", "308 Permanente, mesmo método"],
  passOn: ["Pass on to the destination", "Pasar al destino", "Repassar ao destino"],
  forwardQuery: [
    "The visitor's query (?ref=mail)",
    "La consulta del visitante (?ref=mail)",
    "A consulta do visitante (?ref=mail)",
  ],
  forwardPath: ["Any further path (/more)", "El resto de la ruta (/más)", "O resto do caminho (/mais)"],

  rulesAndSplits: ["Rules and A/B", "Reglas y A/B", "Regras e A/B"],
  rulesHint: [
    "The first rule whose conditions all fit a visitor decides. Everyone else goes to the destination.",
    "Decide la primera regla cuyas condiciones cumpla el visitante. Los demás van al destino.",
    "Decide a primeira regra cujas condições o visitante cumprir. Os demais vão para o destino.",
  ],
  ruleNumber: ["Rule {number}", "Regla {number}", "Regra {number}"],
  splitOfAll: ["A/B split", "Prueba A/B", "Teste A/B"],
  addRule: ["Add a rule", "Añadir una regla", "Adicionar uma regra"],
  addSplit: ["Add an A/B split", "Añadir una prueba A/B", "Adicionar um teste A/B"],
  removeRule: ["Remove rule", "Quitar regla", "Remover regra"],
  moveUp: ["Move up", "Subir", "Mover para cima"],
  languages: ["Languages", "Idiomas", "Idiomas"],
  query: ["Query", "Consulta", "Consulta"],
  sendTo: ["Send to", "Enviar a", "Enviar para"],
  weight: ["Weight", "Peso", "Peso"],
  addDestination: ["Split with another destination", "Repartir con otro destino", "Dividir com outro destino"],
  removeDestination: ["Remove destination", "Quitar destino", "Remover destino"],
} satisfies Texts;
