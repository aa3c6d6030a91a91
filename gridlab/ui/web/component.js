// Streamlit runs this file from a blob, where relative imports fail. The page's first address says
// where the app lies, also behind a proxy that Streamlit knows nothing of.
const [{ name: first }] = performance.getEntriesByType("navigation");
const { mount } = await import(new URL("gridlab/ui/web/mount.js", first).href);

export default mount;
