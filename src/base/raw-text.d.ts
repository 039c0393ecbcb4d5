/** Both the build and Vite import a file's text under this spelling. */
declare module "*?raw" {
  const text: string;
  export default text;
}
