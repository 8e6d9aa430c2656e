// Reads [[maths, isDisplay], ...] as JSON, and prints KaTeX's complaints about them.
const katex = require(process.argv[2]);
const complaints = [];
for (const [maths, displayMode] of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
  try {
    katex.renderToString(maths, { displayMode, strict: "error" });
  } catch (error) {
    complaints.push(`${error.message} in ${maths}`);
  }
}
console.log(JSON.stringify(complaints));
