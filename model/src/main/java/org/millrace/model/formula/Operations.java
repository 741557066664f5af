package org.millrace.model.formula;

import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.millrace.model.error.PbsError;
import org.millrace.model.formula.Formula.Expression;

/** The operators and functions of a formula. Once any part has no finite value, neither has the whole. */
final class Operations {
    static final Map<String, DoubleBinaryOperator> COMPARISONS = Map.of(
            "<", (left, right) -> left < right ? 1 : 0,
            "<=", (left, right) -> left <= right ? 1 : 0,
            ">", (left, right) -> left > right ? 1 : 0,
            ">=", (left, right) -> left >= right ? 1 : 0,
            "==", (left, right) -> left == right ? 1 : 0,
            "!=", (left, right) -> left != right ? 1 : 0);
    static final Map<String, DoubleBinaryOperator> SUMS = Map.of("+", Double::sum, "-", (left, right) -> left - right);
    static final Map<String, DoubleBinaryOperator> PRODUCTS = Map.of(
            "*", (left, right) -> left * right,
            "/", (left, right) -> left / right,
            "//", (left, right) -> Math.floor(left / right),
            "%", (left, right) -> left - right * Math.floor(left / right));

    private static final Map<String, DoubleUnaryOperator> OF_ONE = Map.of(
            "abs", Math::abs,
            "ceil", Math::ceil,
            "floor", Math::floor,
            "sqrt", Math::sqrt,
            "exp", StrictMath::exp,
            "log", StrictMath::log,
            "log10", StrictMath::log10);
    private static final Map<String, DoubleBinaryOperator> OF_SEVERAL =
            Map.of("min", Math::min, "max", Math::max, "pow", StrictMath::pow);

    private Operations() {}

    static Expression binary(DoubleBinaryOperator operator, Expression left, Expression right) {
        return variables -> {
            double first = left.valueFor(variables);
            double second = right.valueFor(variables);
            return Double.isFinite(first) && Double.isFinite(second)
                    ? operator.applyAsDouble(first, second)
                    : Double.NaN;
        };
    }

    static Expression choice(Expression condition, Expression ifSo, Expression ifNot) {
        return variables -> {
            double test = condition.valueFor(variables);
            if (!Double.isFinite(test)) {
                return Double.NaN;
            }
            return (test != 0 ? ifSo : ifNot).valueFor(variables);
        };
    }

    static Expression call(String function, int position, List<Expression> arguments) {
        DoubleUnaryOperator ofOne = OF_ONE.get(function);
        DoubleBinaryOperator ofSeveral = OF_SEVERAL.get(function);
        String subject = function + ", at character " + position;
        if (ofOne != null && arguments.size() == 1) {
            return binary((value, unused) -> ofOne.applyAsDouble(value), arguments.get(0), variables -> 0);
        }
        if (ofSeveral != null && (function.equals("pow") ? arguments.size() == 2 : arguments.size() > 1)) {
            return arguments.stream()
                    .reduce((left, right) -> binary(ofSeveral, left, right))
                    .orElseThrow();
        }
        if (ofOne != null || ofSeveral != null) {
            throw PbsError.BAD_FORMULA.exception().advising(subject + ", has the wrong number of arguments");
        }
        SortedSet<String> known = new TreeSet<>(OF_ONE.keySet());
        known.addAll(OF_SEVERAL.keySet());
        throw PbsError.FORMULA_KEYWORD.exception().advising(subject + ", is not one of " + String.join(", ", known));
    }
}
