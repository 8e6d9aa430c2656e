// The page's own words, in English and Chinese.

/** @import { Fault, Words } from "./answers.js" */
import { all } from "./dom.js";

/** @type {Record<string, Words>} */
const WORDS = {
  lab: ["lab", "实验室"],
  otherLanguage: ["中文", "English"],
  gallery: ["Choose a scenario", "选择算例"],
  yourFile: ["Your file", "你的文件"],
  motion: ["The motion", "运动"],
  parameters: ["Parameters", "参数"],
  scenario: ["Scenario", "算例"],
  plots: ["Plots", "曲线"],
  equations: ["Equations", "方程"],
  derivation: ["Derivation", "推导"],
  revert: ["Undo all my changes", "撤销全部修改"],
  restore: ["Bring my changes back", "恢复我的修改"],
  editorHint: [
    "It runs as you type. In a formula, ^ is a power, ' is a rate and t is the time.",
    "边输入边计算。公式中 ^ 表示乘方，' 表示对时间的导数，t 表示时间。",
  ],

  example: ["e.g. {}", "如 {}"],
  "table.": ["Model", "模型"],
  "table.parameters": ["Parameters", "参数"],
  "table.start": ["Start", "初始状态"],
  "table.run": ["Run", "模拟"],

  "task.motion": ["Simulating", "正在模拟"],
  "task.download": ["Writing the file", "正在生成文件"],
  "task.derivation": ["Deriving", "正在推导"],
  "task.ghost": ["Linearising", "正在线性化"],
  "task.equations": ["Writing the equations", "正在列方程"],
  progress: ["Progress", "进度"],
  compiling: [
    "A first run compiles, which can take half a minute.",
    "首次运行需要编译，可能要等半分钟。",
  ],
  stop: ["Stop", "停止"],
  stopped: ["Stopped", "已停止"],
  resume: ["Run again", "重新计算"],

  mistake: ["This does not run.", "无法运行。"],
  lastGood: ["The last good run is shown.", "现显示上一次成功的结果。"],
  line: ["Line {}", "第 {} 行"],
  gone: [
    "The lab does not answer. If it has ended, copy your scenario's text and start it again.",
    "实验室没有响应。若它已退出，请先复制算例文本，再重新启动。",
  ],
  unseen: ["There is nothing to draw: {}", "没有可绘制的内容：{}"],

  linear: ["Linear model as a ghost", "线性模型（虚影）"],
  nonlinear: ["Nonlinear model as a ghost", "非线性模型（虚影）"],
  parts: ["They part at {} s", "两者在 {} s 时分离"],
  partsBy: ["They part by {} at {} s", "两者相差 {} 的时刻：{} s"],
  together: ["They do not part in this run", "本次模拟中两者未分离"],
  noGhost: ["None here. Why?", "此处没有，为什么？"],
  noGhostBecause: ["No ghost: {}", "没有虚影：{}"],

  time: ["Time (s)", "时间 (s)"],
  curves: ["What to plot", "绘制的量"],
  phase: ["Phase plane", "相平面"],
  rate: ["rate", "变化率"],
  energy: ["Energy (J)", "能量 (J)"],
  residual: ["error {} J", "误差 {} J"],
  impacts: ["{} impacts", "{} 次碰撞"],
  oneImpact: ["1 impact", "1 次碰撞"],
  noImpacts: ["No impacts", "没有碰撞"],
  strongest: ["the {} strongest of {} impacts", "最强的 {} 次，共 {} 次碰撞"],
  contact: ["Contact {}", "接触 {}"],
  otherContacts: ["Others", "其他"],

  withNumbers: ["With the present numbers, in SI units", "代入当前数值（国际单位制）"],
  copy: ["Copy as LaTeX", "复制为 LaTeX"],
  copied: ["Copied", "已复制"],
  more: ["scroll for the rest →", "滑动查看其余部分 →"],
  cannot: ["This cannot be done: {}", "无法完成：{}"],

  download: ["Download", "下载"],
  close: ["Close", "关闭"],
  reproduce: ["Gives the same run with", "用以下命令可重现本次模拟："],
  tables: ["Tables (CSV)", "数据表 (CSV)"],
  trajectory: ["Motion", "运动过程"],
  impactLog: ["Impacts", "碰撞记录"],
  figure: ["Figure", "图"],
  report: ["Report", "报告"],
  saved: ["Downloaded {}", "已下载 {}"],
  "figure.overview": ["Overview", "总览"],
  "figure.angles": ["Coordinates", "坐标"],
  "figure.velocities": ["Velocities", "速度"],
  "figure.momentum": ["Momentum", "动量"],
  "figure.energy": ["Energy", "能量"],
  "figure.forces": ["Forces", "力"],
  "figure.phase": ["Phase plane", "相平面"],
  "figure.spectrum": ["Spectrum", "频谱"],
  "figure.peaks": ["Peaks", "峰值"],
  "figure.comparison": ["Linear and nonlinear", "线性与非线性"],
};

let chinese = false;

export function language() {
  return chinese ? "zh" : "en";
}

/** It also fills the elements that name a word. @param {string} code */
export function setLanguage(code) {
  chinese = code.startsWith("zh");
  document.documentElement.lang = chinese ? "zh-Hans" : "en";
  for (const one of all("[data-word]")) one.textContent = say(one.dataset.word ?? "");
  for (const one of all("[data-label]")) one.ariaLabel = say(one.dataset.label ?? "");
}

/** @param {Words} words */
export function pick(words) {
  return words[Number(chinese)];
}

/** @param {Fault} fault @returns {Words} */
export function wordsOf({ message, zh }) {
  return [message, zh ?? message];
}

/** @param {string} key */
export function knows(key) {
  return Object.hasOwn(WORDS, key);
}

/** @param {string} key @param {(string | number)[]} values one for each {} */
export function say(key, ...values) {
  return pick(WORDS[key]).replace(/\{\}/g, () => `${values.shift()}`);
}
