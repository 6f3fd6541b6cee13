/** A row with the mark of the thing that is its parameter. Joined to a table, both are of the same moment. */
export const MARK = '(SELECT coalesce(max(seq), 0) AS mark FROM history_marks WHERE thing = ?) AS settled';
