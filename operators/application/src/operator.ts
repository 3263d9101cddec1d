import { defineOperator } from "trimtab";
import { applications } from "./controller.ts";

export default defineOperator({ name: "application-operator", controllers: [applications] });
