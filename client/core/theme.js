// A classic script in each page's head, so that the first paint already has the right colours.
{
  const KEY = "hearhear.theme";
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const follow = () => {
    dataset.theme = localStorage.getItem(KEY) ?? (system.matches ? "dark" : "light");
  };
  follow();
  system.addEventListener("change", follow);
  addEventListener("switchtheme", () => {
    const wantsDark = dataset.theme !== "dark";
    if (wantsDark === system.matches) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, wantsDark ? "dark" : "light");
    follow();
  });
}
