"""A run's energy ledger as a table."""

from cradle_sym.analysis.columns import ledger_of
from cradle_sym.documents.notation import rounded, with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.run import Run


def add_ledger(page: Derivation, run: Run) -> None:
    energy = ledger_of(run)
    names = {
        "initial": ("At the start", "初始机械能"),
        "work": ("Work done", "外力做功"),
        "lost_in_impacts": ("Lost in impacts", "碰撞损失"),
        "lost_to_damping": ("Lost to damping", "阻尼损失"),
        "lost_to_friction": ("Lost to friction", "摩擦损失"),
        "lost_to_solver": ("The solver's own error", "求解器自身的误差"),
        "final": ("At the end", "末态机械能"),
    }
    start = energy["initial"]
    rows = [
        [name, energy[key], *([f"{100 * energy[key] / start:z.2f}"] if start > 0 else [])]
        for key, name in names.items()
        if energy[key] or key in ("initial", "final")
    ]
    header = [("Entry", "项目"), ("Energy (J)", "能量 (J)"), ("Share (%)", "比例 (%)")]
    page.table(header[: len(rows[0])], rows, "The energy ledger.", "能量收支。")
    page.say(
        "Each loss is computed from its own formula, so the ledger checks the integration. "
        "It balances to {residual}.",
        "每项损失都由各自的公式算出，因此能量收支可以检验数值积分。收支相差 {residual}。",
        residual=with_unit(rounded(abs(energy["residual"]), 2), "J"),
    )
