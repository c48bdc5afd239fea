/** The bundler inlines PHP files as text. */
declare module '*.php' {
  const source: string;
  export default source;
}
