package org.millrace.model.request;

/** One {@code resource=value} of a chunk, or a comparison such as {@code gen>=3}. In a request the value is canonical. */
public record Term(String resource, Operator operator, String value) {

    public Term(String resource, String value) {
        this(resource, Operator.ASKS, value);
    }

    /** It only tests vnodes, and takes nothing. */
    public boolean compares() {
        return operator != Operator.ASKS;
    }

    /** As in a {@code select}, with quotes where the value needs them. */
    public String written() {
        return resource + operator.symbol() + Quoting.quote(value);
    }
}
