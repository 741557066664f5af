package org.millrace.model.formula;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.formula.Formula.Expression;

/** Reads a formula by recursive descent, with Python's precedence. */
final class FormulaParser {
    static final int LONGEST = 2048;
    static final int DEEPEST = 50;

    private static final Pattern TOKEN =
            Pattern.compile("(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?|[A-Za-z_]\\w*+|\\*\\*|//|[<>=!]=|\\S");
    private static final Pattern NUMBER = Pattern.compile("\\.?\\d.*");
    private static final Pattern NAME = Pattern.compile("(?!(?:if|else)$)[A-Za-z_]\\w*");

    private final String text;
    private final Matcher tokens;
    private final SortedMap<String, Integer> positions = new TreeMap<>();

    /** Empty at the end of the text. */
    private String token = "";

    private int position;
    private int depth;

    FormulaParser(String text) {
        this.text = text;
        this.tokens = TOKEN.matcher(text);
    }

    Formula formula() {
        if (text.length() > LONGEST) {
            throw PbsError.BAD_FORMULA.exception().advising("a formula has at most " + LONGEST + " characters");
        }
        advance();
        Expression root = conditional();
        if (!token.isEmpty()) {
            throw expected("an operator");
        }
        return new Formula(root, positions);
    }

    private Expression conditional() {
        Expression value = comparison();
        if (!accept("if")) {
            return value;
        }
        Expression condition = comparison();
        require("else");
        return Operations.choice(condition, value, nested(this::conditional));
    }

    private Expression comparison() {
        Expression left = sum();
        DoubleBinaryOperator test = Operations.COMPARISONS.get(token);
        if (test == null) {
            return left;
        }
        advance();
        return Operations.binary(test, left, sum());
    }

    private Expression sum() {
        return chain(Operations.SUMS, () -> chain(Operations.PRODUCTS, this::signed));
    }

    private Expression chain(Map<String, DoubleBinaryOperator> operators, Supplier<Expression> operand) {
        Expression result = operand.get();
        for (DoubleBinaryOperator next = operators.get(token); next != null; next = operators.get(token)) {
            advance();
            result = Operations.binary(next, result, operand.get());
        }
        return result;
    }

    private Expression signed() {
        if (accept("-")) {
            Expression negated = nested(this::signed);
            return variables -> -negated.valueFor(variables);
        }
        if (accept("+")) {
            return nested(this::signed);
        }
        Expression base = atom();
        return accept("**") ? Operations.binary(StrictMath::pow, base, nested(this::signed)) : base;
    }

    private Expression atom() {
        String word = token;
        int start = position;
        if (accept("(")) {
            Expression inner = nested(this::conditional);
            require(")");
            return inner;
        }
        if (NUMBER.matcher(word).matches()) {
            double number = Double.parseDouble(word);
            advance();
            return variables -> number;
        }
        if (!NAME.matcher(word).matches()) {
            throw expected("a number, a name or (");
        }
        advance();
        if (accept("(")) {
            return Operations.call(word, start, arguments());
        }
        positions.putIfAbsent(word, start);
        return variables -> variables.applyAsDouble(word);
    }

    private List<Expression> arguments() {
        List<Expression> arguments = new ArrayList<>();
        do {
            arguments.add(nested(this::conditional));
        } while (accept(","));
        require(")");
        return arguments;
    }

    private Expression nested(Supplier<Expression> part) {
        depth++;
        if (depth > DEEPEST) {
            throw PbsError.BAD_FORMULA
                    .exception()
                    .advising("it is nested more than " + DEEPEST + " deep at character " + position);
        }
        Expression read = part.get();
        depth--;
        return read;
    }

    private boolean accept(String wanted) {
        boolean found = token.equals(wanted);
        if (found) {
            advance();
        }
        return found;
    }

    private void require(String wanted) {
        if (!accept(wanted)) {
            throw expected(wanted);
        }
    }

    private void advance() {
        boolean more = tokens.find();
        token = more ? tokens.group() : "";
        position = 1 + (more ? tokens.start() : text.length());
    }

    private PbsException expected(String wanted) {
        return PbsError.BAD_FORMULA
                .exception()
                .advising("expected " + wanted + " at character " + position + ", but found "
                        + (token.isEmpty() ? "the end" : Allowed.quoted(token)));
    }
}
