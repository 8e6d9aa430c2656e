// The words and the buttons that the script adds to a document.

export const words = document.documentElement.lang.startsWith("zh")
  ? {
      contents: "目录",
      copy: "复制 LaTeX",
      copied: "已复制 LaTeX",
      enlarge: "放大图片",
      close: "关闭",
      more: "滑动查看其余部分 →",
    }
  : {
      contents: "Contents",
      copy: "Copy the LaTeX",
      copied: "LaTeX copied",
      enlarge: "Enlarge the figure",
      close: "Close",
      more: "scroll for the rest →",
    };

/** @param {string} title @param {() => void} press */
export function button(title, press) {
  const element = Object.assign(document.createElement("button"), { type: "button", title });
  element.addEventListener("click", press);
  return element;
}
