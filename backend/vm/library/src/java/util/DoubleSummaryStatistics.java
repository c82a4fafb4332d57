package java.util;

import java.util.function.DoubleConsumer;

/** The count, sum and extremes of some double values. */
public class DoubleSummaryStatistics implements DoubleConsumer {
    private long count;
    private double sum;
    /** What rounding has added to the sum (Kahan summation). */
    private double error;
    private double min = Double.POSITIVE_INFINITY;
    private double max = Double.NEGATIVE_INFINITY;

    public void accept(double value) {
        count++;
        double corrected = value - error;
        double total = sum + corrected;
        error = Double.isFinite(total) ? total - sum - corrected : 0;
        sum = total;
        min = Math.min(min, value);
        max = Math.max(max, value);
    }

    public final long getCount() {
        return count;
    }

    public final double getSum() {
        return sum - error;
    }

    public final double getMin() {
        return min;
    }

    public final double getMax() {
        return max;
    }

    public final double getAverage() {
        return count == 0 ? 0 : getSum() / count;
    }

    public String toString() {
        return String.format("DoubleSummaryStatistics{count=%d, sum=%f, min=%f, average=%f, max=%f}",
                count, getSum(), min, getAverage(), max);
    }
}
