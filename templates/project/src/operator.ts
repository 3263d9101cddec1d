import { defineOperator } from "trimtab";

export default defineOperator({
  name: "__name__",
  controllers: [],
});
